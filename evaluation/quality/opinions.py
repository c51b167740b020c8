"""Documents that two assessors graded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judging.log.current import CurrentJudgments, LogEntry, Role, read_topic_judgments
from judging.models import Judgment, Topic


class Pair(NamedTuple):
    first: LogEntry
    second: LogEntry
    ruling: LogEntry | None

    @property
    def document(self) -> str:
        return self.first.document

    @property
    def differs(self) -> bool:
        return verdict(self.first) != verdict(self.second)

    @property
    def is_open(self) -> bool:
        return self.differs and self.ruling is None

    def splits(self, min_grade: int) -> bool:
        """Whether one calls the document relevant and the other does not."""
        return (self.first.code >= min_grade) != (self.second.code >= min_grade)


def verdict(entry: LogEntry) -> tuple[object, ...]:
    return entry.grade, entry.first_query_grade, set(entry.subtopics)


def pair_opinions(standing: CurrentJudgments) -> Iterator[Pair]:
    """In the order of the documents' ids."""
    firsts, seconds, rulings = map(standing.of, (Role.FIRST, Role.SECOND, Role.ADJUDICATION))
    for document in sorted(firsts.keys() & seconds.keys()):
        first, second = firsts[document], seconds[document]
        if first.grade is not None and second.grade is not None:
            yield Pair(first, second, rulings.get(document))


def next_disagreement(
    topic_ids: Iterable[int], after: tuple[int, str], min_grade: int | None = None
) -> Pair | None:
    """The first unsettled one past a topic and document. Given `min_grade`, only splits count."""
    for topic_id in sorted(pk for pk in topic_ids if pk >= after[0]):
        for pair in pair_opinions(read_topic_judgments(topic_id)):
            is_wanted = min_grade is None or pair.splits(min_grade)
            if pair.is_open and is_wanted and (topic_id, pair.document) > after:
                return pair
    return None


def read_opinions(topic: Topic, document: str) -> list[Judgment]:
    """The answers that stand for a document, whole: with their notes and passages."""
    standing = read_topic_judgments(topic.pk)
    return [
        topic.judgments.filter(document=document, role=role, assessor=entry.assessor_id).latest(
            "pk"
        )
        for role in (Role.FIRST, Role.SECOND, Role.ADJUDICATION)
        if (entry := standing.of(role).get(document))
    ]
