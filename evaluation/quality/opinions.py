"""Documents that two assessors graded."""

from collections.abc import Iterator
from typing import NamedTuple

from judging.log.current import CurrentJudgments, LogEntry, Role


class OpinionPair(NamedTuple):
    first: LogEntry
    second: LogEntry
    adjudication: LogEntry | None

    @property
    def document(self) -> str:
        return self.first.document

    @property
    def differs(self) -> bool:
        return answer_key(self.first) != answer_key(self.second)

    @property
    def is_open(self) -> bool:
        return self.differs and self.adjudication is None

    def on_relevance(self, min_grade: int) -> bool:
        """Whether one calls the document relevant and the other does not."""
        return (self.first.code >= min_grade) != (self.second.code >= min_grade)


def answer_key(entry: LogEntry) -> tuple[object, ...]:
    return entry.grade, entry.first_query_grade, set(entry.subtopics)


def pair_opinions(current: CurrentJudgments) -> Iterator[OpinionPair]:
    """In the order of the documents' ids."""
    firsts, seconds, adjudications = map(current.of, (Role.FIRST, Role.SECOND, Role.ADJUDICATION))
    for document in sorted(firsts.keys() & seconds.keys()):
        first, second = firsts[document], seconds[document]
        if first.grade is not None and second.grade is not None:
            yield OpinionPair(first, second, adjudications.get(document))
