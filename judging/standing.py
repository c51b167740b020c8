"""Which entries of the judgment log count."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from judging.models import Judgment, TopicPool
from qrelay.evidence import CANNOT_JUDGE

Role = Judgment.Role


class Entry(NamedTuple):
    """A judgment as a tuple: reports read them by the hundred thousand."""

    topic_id: int
    document: str
    assessor_id: int | None
    role: str
    answer: str
    grade: int | None
    first_query_grade: int | None
    subtopics: list[str]

    @property
    def code(self) -> int:
        """The grade as `qrelay.evidence` writes it."""
        return CANNOT_JUDGE if self.grade is None else self.grade


class Standing:
    """One topic's latest answers that were not undone."""

    def __init__(self, log: Iterable[Entry] = ()) -> None:
        self.latest: dict[tuple[str, int | None, str], Entry] = {}
        for entry in log:
            key = (entry.role, entry.assessor_id, entry.document)
            if entry.answer == Judgment.Answer.UNDO:
                self.latest.pop(key, None)
            else:
                self.latest[key] = entry

    def of(self, role: str) -> dict[str, Entry]:
        """By document, in the order in which they were first answered."""
        return {entry.document: entry for entry in self.latest.values() if entry.role == role}

    @property
    def asked(self) -> list[str]:
        """The documents that assessors answered for the strategy."""
        return list(self.of(Role.FIRST) | self.of(Role.SECOND))

    def official(self, trusted: str = Role.FIRST) -> dict[str, Entry]:
        """A ruling beats the trusted opinion, then the other one, then an import.

        Any grade beats "cannot judge".
        """
        other = Role.SECOND if trusted == Role.FIRST else Role.FIRST
        entries: dict[str, Entry] = {}
        for role in (Role.IMPORTED, other, trusted, Role.RULING):
            for document, entry in self.of(role).items():
                if entry.grade is not None or document not in entries:
                    entries[document] = entry
        return entries

    def across(self, pool: TopicPool, trusted: str = Role.FIRST) -> dict[str, Entry]:
        """The official entries, shared with documents identical to one that was shown."""
        entries = self.official(trusted)
        if pool.twins is None:
            return entries
        groups = dict(zip(pool.documents, pool.twins, strict=True))
        shared = {groups[document]: entries[document] for document in self.asked}
        return {key: shared[group] for key, group in groups.items() if group in shared} | entries


def read_standings(judgments: QuerySet[Judgment]) -> defaultdict[int, Standing]:
    """By topic id, without the work of assessors who are set aside."""
    logs: defaultdict[int, list[Entry]] = defaultdict(list)
    counted = judgments.exclude(assessor__is_set_aside=True).order_by("pk")
    for row in counted.values_list(*Entry._fields):
        logs[row[0]].append(Entry(*row))
    return defaultdict(Standing, {topic_id: Standing(log) for topic_id, log in logs.items()})


def read_standing(topic_id: int) -> Standing:
    return read_standings(Judgment.objects.filter(topic_id=topic_id))[topic_id]
