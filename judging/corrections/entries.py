"""What an organiser can do about doubtful work. Nothing leaves the log."""

from collections.abc import Iterable

from judging.log.current import LogEntry
from judging.models import Campaign, Judgment
from judging.selection.queues import refill_queue

Answer = Judgment.Answer


def withdraw(entry: LogEntry, reason: str) -> None:
    """An undo cancels the answer of the same role and assessor, so it goes in their name."""
    Judgment.objects.create(
        topic_id=entry.topic_id,
        document=entry.document,
        assessor_id=entry.assessor_id,
        role=entry.role,
        answer=Answer.UNDO,
        reason=reason,
    )


def replan(campaign: Campaign, topic_ids: Iterable[int]) -> None:
    refill_queue.request_each(topic_ids)
