"""Which entries of the judgment log count."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from judging.models import Judgment, TopicPool

JudgmentRole = Judgment.Role


class LogEntry(NamedTuple):
    """A `Judgment` as a tuple, since reports read them by the hundred thousand."""

    topic_id: int
    document: str
    assessor_id: int | None
    role: str
    answer: str
    grade: int | None
    first_query_grade: int | None
    subtopics: list[str]

    def is_relevant(self, min_grade: int) -> bool:
        return self.grade is not None and self.grade >= min_grade


class CurrentJudgments:
    """One topic's current answers: the latest by each assessor, unless it was undone."""

    def __init__(self, log: Iterable[LogEntry] = ()) -> None:
        self.latest: dict[tuple[str, int | None, str], LogEntry] = {}
        for entry in log:
            key = (entry.role, entry.assessor_id, entry.document)
            if entry.answer == Judgment.Answer.UNDO:
                self.latest.pop(key, None)
            else:
                self.latest[key] = entry

    def of(self, role: str) -> dict[str, LogEntry]:
        """Return one role's answers by document, in the order of first answering."""
        return {entry.document: entry for entry in self.latest.values() if entry.role == role}

    @property
    def asked(self) -> list[str]:
        """The documents that assessors answered at the desk, gold documents aside."""
        return list(self.of(JudgmentRole.FIRST) | self.of(JudgmentRole.SECOND))

    def official(self, trusted: str = JudgmentRole.FIRST) -> dict[str, LogEntry]:
        """Return the answer that counts for each document.

        An adjudication comes first, then the trusted opinion, the other opinion and an imported
        grade. Any grade comes before "cannot judge".
        """
        other = JudgmentRole.SECOND if trusted == JudgmentRole.FIRST else JudgmentRole.FIRST
        entries: dict[str, LogEntry] = {}
        for role in (JudgmentRole.IMPORTED, other, trusted, JudgmentRole.ADJUDICATION):
            for document, entry in self.of(role).items():
                if entry.grade is not None or document not in entries:
                    entries[document] = entry
        return entries

    def with_duplicates(
        self, pool: TopicPool, trusted: str = JudgmentRole.FIRST
    ) -> dict[str, LogEntry]:
        """Return the official answers, extended to the duplicates of documents that were shown."""
        entries = self.official(trusted)
        if pool.duplicates is None:
            return entries
        groups = dict(zip(pool.documents, pool.duplicates, strict=True))
        shared = {groups[document]: entries[document] for document in self.asked}
        return {key: shared[group] for key, group in groups.items() if group in shared} | entries


def read_current_judgments(judgments: QuerySet[Judgment]) -> defaultdict[int, CurrentJudgments]:
    """Read each topic's current judgments, by topic id, without those of excluded assessors."""
    logs: defaultdict[int, list[LogEntry]] = defaultdict(list)
    counted = judgments.exclude(assessor__is_excluded=True).order_by("pk")
    for row in counted.values_list(*LogEntry._fields):
        logs[row[0]].append(LogEntry(*row))
    return defaultdict(
        CurrentJudgments, {topic_id: CurrentJudgments(log) for topic_id, log in logs.items()}
    )


def read_topic_judgments(topic_id: int) -> CurrentJudgments:
    return read_current_judgments(Judgment.objects.filter(topic_id=topic_id))[topic_id]
