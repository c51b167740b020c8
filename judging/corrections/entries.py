"""Steps that several corrections share."""

from collections.abc import Iterable

from judging.log.current import LogEntry
from judging.models import Campaign, Judgment
from judging.selection.plans import plan_topic

Answer = Judgment.Answer


def withdraw(entry: LogEntry, reason: str) -> None:
    """Append an undo for an entry. It must carry the role and the assessor of that entry."""
    Judgment.objects.create(
        topic_id=entry.topic_id,
        document=entry.document,
        assessor_id=entry.assessor_id,
        role=entry.role,
        answer=Answer.UNDO,
        reason=reason,
    )


def replan(campaign: Campaign, topic_ids: Iterable[int]) -> None:
    """Ask the worker for new picks on these topics."""
    plan_topic.request_each(topic_ids)
