"""The queue of disagreements that wait for adjudication."""

from collections.abc import Iterable

from evaluation.quality.opinions import OpinionPair, pair_opinions
from judging.log.current import JudgmentRole, read_topic_judgments
from judging.models import Judgment, Topic


def find_next_disagreement(
    topic_ids: Iterable[int], after: tuple[int, str], min_grade: int | None = None
) -> OpinionPair | None:
    """Find the first unadjudicated disagreement after a (topic id, document) pair.

    If `min_grade` is given, only disagreements on binary relevance count.
    """
    for topic_id in sorted(pk for pk in topic_ids if pk >= after[0]):
        for pair in pair_opinions(read_topic_judgments(topic_id)):
            is_wanted = min_grade is None or pair.differs_on_relevance(min_grade)
            if pair.is_open and is_wanted and (topic_id, pair.document) > after:
                return pair
    return None


def read_opinions(topic: Topic, document: str) -> list[Judgment]:
    """Read a document's current answers, with their notes and marked passages."""
    current = read_topic_judgments(topic.pk)
    return [
        topic.judgments.filter(document=document, role=role, assessor=entry.assessor_id).latest(
            "pk"
        )
        for role in (JudgmentRole.FIRST, JudgmentRole.SECOND, JudgmentRole.ADJUDICATION)
        if (entry := current.of(role).get(document))
    ]
