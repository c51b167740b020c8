"""Celery looks here for the app's background work."""

from evaluation.snapshots import SECTIONS

__all__ = ["SECTIONS"]
