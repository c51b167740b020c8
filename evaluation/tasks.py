"""Celery looks here for the app's background work."""

from evaluation.downloads import STORED_FILES
from evaluation.release.store import freeze_release
from evaluation.snapshots import SECTIONS

__all__ = ["SECTIONS", "STORED_FILES", "freeze_release"]
