"""Celery looks here for the app's background work."""

from evaluation.release.store import freeze_release
from evaluation.snapshots import SECTIONS

__all__ = ["SECTIONS", "freeze_release"]
