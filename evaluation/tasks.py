"""Celery finds the app's background work here."""

from evaluation.cost.report import COST
from evaluation.exports.downloads import STORED_FILES
from evaluation.exports.releases import freeze_release
from evaluation.quality.report import QUALITY
from evaluation.results.report import ESTIMATES

__all__ = ["STORED_FILES", "freeze_release"]

# The reports that the worker keeps up to date. The others are computed on request.
LIVE_REPORTS = (COST, ESTIMATES, QUALITY)


def request_stale_snapshots() -> None:
    """Request a new snapshot of each live report whose campaign has changed."""
    for report in LIVE_REPORTS:
        report.request_stale()
