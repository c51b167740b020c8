"""Celery finds the app's background work here."""

from judging.deletion.lifecycle import purge_campaign
from judging.documents.layout import apply_layout
from judging.imports.batches import run_imports
from judging.selection.plans import plan_topic, prepare_topics, update_strategy_state
from judging.selection.top_ups import distribute_top_up

__all__ = [
    "apply_layout",
    "distribute_top_up",
    "plan_topic",
    "prepare_topics",
    "purge_campaign",
    "run_imports",
    "update_strategy_state",
]
