"""Which entries of the judgment log count. The manual's page on quality states the rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from typing import NamedTuple

from django.db.models import Q, QuerySet

from judging.models import Judgment, TopicPool

JudgmentRole = Judgment.Role
OPINIONS = (JudgmentRole.FIRST, JudgmentRole.SECOND)
# Excluding a person sets aside what they answered at the desk, not what they decided as organiser.
EXCLUDED = Q(assessor__is_excluded=True) & ~Q(role=JudgmentRole.ADJUDICATION)

# A role, an assessor's id and a document.
AnswerKey = tuple[str, int | None, str]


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
    is_late: bool = False

    def is_relevant(self, min_grade: int) -> bool:
        return self.grade is not None and self.grade >= min_grade


class CurrentJudgments:
    """One topic's current answers, as a pure function of its log."""

    def __init__(self, log: Iterable[LogEntry] = ()) -> None:
        # Each assessor's latest answer for each document, unless it was withdrawn.
        self.latest: dict[AnswerKey, LogEntry] = {}
        # The documents whose "cannot judge" was withdrawn, as an ordered set.
        self.returned: dict[str, None] = {}
        # Imported session grades for the first query alone. Those documents are still unjudged.
        self.first_query_only: dict[str, int] = {}
        self._precedence: dict[AnswerKey, int] = {}
        for turn, entry in enumerate(log, 1):
            self._apply(entry, turn)

    def _apply(self, entry: LogEntry, turn: int) -> None:
        key = (entry.role, entry.assessor_id, entry.document)
        earlier = self.latest.get(key)
        if entry.grade is None and entry.first_query_grade is not None:
            self.latest.pop(key, None)
            self.first_query_only[entry.document] = entry.first_query_grade
            return
        if entry.answer == Judgment.Answer.UNDO:
            self.latest.pop(key, None)
            if earlier and earlier.grade is None and entry.role in OPINIONS:
                self.returned[entry.document] = None
            return
        self.latest[key] = entry
        # The topic's holder outranks all who came before. A late answer outranks nobody, but a
        # late change keeps the place of the grade that it replaces.
        if not entry.is_late:
            self._precedence[key] = turn
        elif earlier is None or earlier.grade is None:
            self._precedence[key] = -turn

    def of(self, role: str) -> dict[str, LogEntry]:
        """Return the answer that counts in one role, by document, in the order of answering."""
        best: dict[str, AnswerKey] = {}
        for key, entry in self.latest.items():
            if entry.role == role:
                rival = best.setdefault(entry.document, key)
                if rival is not key:
                    best[entry.document] = max(rival, key, key=self._rank)
        return {document: self.latest[key] for document, key in best.items()}

    def _rank(self, key: AnswerKey) -> tuple[bool, int]:
        return self.latest[key].grade is not None, self._precedence[key]

    def without(self, role: str) -> "CurrentJudgments":
        """Return these judgments as they would be if nobody had answered in this role."""
        others = copy(self)
        others.latest = {key: entry for key, entry in self.latest.items() if entry.role != role}
        return others

    @property
    def asked(self) -> list[str]:
        """The documents that people answered, gold documents aside."""
        roles = (*OPINIONS, JudgmentRole.ADJUDICATION)
        return list(dict.fromkeys(document for role in roles for document in self.of(role)))

    def count_grades(self, role: str) -> int:
        return sum(entry.grade is not None for entry in self.of(role).values())

    def lacking_second_opinion(self, gold: Collection[str]) -> list[str]:
        """List the documents that the first opinion graded and the second has not answered."""
        skipped = {*self.of(JudgmentRole.SECOND), *gold}
        first = self.of(JudgmentRole.FIRST)
        return [key for key in first if first[key].grade is not None and key not in skipped]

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
        shared: dict[int, LogEntry] = {}
        for document in self.asked:
            known = shared.get(groups[document])
            if known is None or known.grade is None:
                shared[groups[document]] = entries[document]
        return {key: shared[group] for key, group in groups.items() if group in shared} | entries


def read_current_judgments(judgments: QuerySet[Judgment]) -> defaultdict[int, CurrentJudgments]:
    """Read each topic's current judgments, by topic id, without those of excluded assessors."""
    logs: defaultdict[int, list[LogEntry]] = defaultdict(list)
    counted = judgments.exclude(EXCLUDED).order_by("pk")
    for row in counted.values_list(*LogEntry._fields):
        logs[row[0]].append(LogEntry(*row))
    return defaultdict(
        CurrentJudgments, {topic_id: CurrentJudgments(log) for topic_id, log in logs.items()}
    )


def read_topic_judgments(topic_id: int) -> CurrentJudgments:
    return read_current_judgments(Judgment.objects.filter(topic_id=topic_id))[topic_id]
