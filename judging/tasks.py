"""Celery finds the app's background work here."""

from judging.deletion import purge_campaign
from judging.imports.batches import run_imports
from judging.queues import prepare_topics, refill_queue, refresh_lessons
from judging.top_ups import share_out_top_up

__all__ = [
    "prepare_topics",
    "purge_campaign",
    "refill_queue",
    "refresh_lessons",
    "run_imports",
    "share_out_top_up",
]
