"""Documents that two assessors graded."""

from collections.abc import Hashable, Iterator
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
        """Say whether only one opinion finds the document relevant to some query or subtopic."""
        return extract_relevance(self.first, min_grade) != extract_relevance(self.second, min_grade)


def extract_grades(entry: LogEntry) -> Hashable:
    return entry.grade, entry.first_query_grade, frozenset(entry.subtopics)


def extract_relevance(entry: LogEntry, min_grade: int) -> Hashable:
    """Reduce an answer to binary relevance: to its query, to a first query and to subtopics."""
    to_first_query = (entry.first_query_grade or 0) >= min_grade
    return entry.is_relevant(min_grade), to_first_query, frozenset(entry.subtopics)


def pair_opinions(current: CurrentJudgments) -> Iterator[OpinionPair]:
    """Yield the pairs of one topic in which both opinions have a grade, by document id."""
    firsts, seconds, adjudications = map(
        current.of, (JudgmentRole.FIRST, JudgmentRole.SECOND, JudgmentRole.ADJUDICATION)
    )
    for document in sorted(firsts.keys() & seconds.keys()):
        first, second = firsts[document], seconds[document]
        if first.grade is not None and second.grade is not None:
            yield OpinionPair(first, second, adjudications.get(document))
