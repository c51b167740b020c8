"""Documents that two assessors graded."""

from collections.abc import Iterator
from typing import NamedTuple

from judging.log.current import CurrentJudgments, JudgmentRole, LogEntry


class OpinionPair(NamedTuple):
    """A document's first and second opinion, and its adjudication if there is one."""

    first: LogEntry
    second: LogEntry
    adjudication: LogEntry | None

    @property
    def document(self) -> str:
        return self.first.document

    @property
    def differs(self) -> bool:
        return extract_grades(self.first) != extract_grades(self.second)

    @property
    def is_open(self) -> bool:
        return self.differs and self.adjudication is None

    def differs_on_relevance(self, min_grade: int) -> bool:
        """Say whether exactly one of the two opinions calls the document relevant."""
        return self.first.is_relevant(min_grade) != self.second.is_relevant(min_grade)


def extract_grades(entry: LogEntry) -> tuple[object, ...]:
    return entry.grade, entry.first_query_grade, set(entry.subtopics)


def pair_opinions(current: CurrentJudgments) -> Iterator[OpinionPair]:
    """Yield the pairs of one topic in which both opinions have a grade, by document id."""
    firsts, seconds, adjudications = map(
        current.of, (JudgmentRole.FIRST, JudgmentRole.SECOND, JudgmentRole.ADJUDICATION)
    )
    for document in sorted(firsts.keys() & seconds.keys()):
        first, second = firsts[document], seconds[document]
        if first.grade is not None and second.grade is not None:
            yield OpinionPair(first, second, adjudications.get(document))
