"""The sections of the reports that the worker keeps fresh."""

from typing import Any

from evaluation.cost.report import Cost, report_cost
from evaluation.findings import Findings, report_estimates
from evaluation.quality.report import Quality, report_quality
from evaluation.sections import Section

COST = Section("cost", Cost, report_cost)
ESTIMATES = Section("estimates", Findings, report_estimates)
QUALITY = Section("quality", Quality, report_quality)

SECTIONS: list[Section[Any]] = [COST, ESTIMATES, QUALITY]


def request_stale_snapshots() -> None:
    for section in SECTIONS:
        section.request_stale()
