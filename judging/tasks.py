"""Celery finds the app's background work here."""

from judging.deletion.lifecycle import purge_campaign
from judging.imports.batches import run_imports
from judging.selection.queues import prepare_topics, refill_queue, update_strategy_state
from judging.selection.top_ups import distribute_top_up

__all__ = [
    "distribute_top_up",
    "prepare_topics",
    "purge_campaign",
    "refill_queue",
    "run_imports",
    "update_strategy_state",
]
