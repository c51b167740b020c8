"""An assignment with its topic's log, read once for all that one request does with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction

from judging.assignments.leases import lock_assignment
from judging.log.current import CurrentJudgments, LogEntry, Role
from judging.models import Assignment, Gold, Judgment, Member
from judging.selection.queues import refill_queue


class Remarks(NamedTuple):
    reason: str
    note: str
    passage: str


class AssignmentLog:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.topic = assignment.topic
        self.role = assignment.role
        # The entries that count, whoever made them.
        self.counted: list[LogEntry] = []
        # This assessor's answers that stand, by document, in the order first given.
        self.own: dict[str, tuple[LogEntry, Remarks]] = {}
        self.has_grown = False
        log = Judgment.objects.filter(topic=self.topic, assessor__isnull=False).order_by("pk")
        fields = ("assessor__is_excluded", *Remarks._fields, *LogEntry._fields)
        for is_excluded, reason, note, passage, *entry in log.values_list(*fields):
            self.take_in(LogEntry(*entry), Remarks(reason, note, passage), is_excluded)

    @cached_property
    def gold(self) -> list[str]:
        return sorted(Gold.objects.filter(topic=self.topic).values_list("document", flat=True))

    @property
    def current(self) -> CurrentJudgments:
        return CurrentJudgments(self.counted)

    def was_given(self, document: str) -> bool:
        return document in self.own or document in self.assignment.offered

    def append(self, **fields: Any) -> Judgment:
        assessor = self.assignment.assessor
        judgment = Judgment.objects.create(topic=self.topic, assessor=assessor, **fields)
        entry = LogEntry(*(getattr(judgment, name) for name in LogEntry._fields))
        remarks = Remarks(judgment.reason, judgment.note, judgment.passage)
        self.take_in(entry, remarks, assessor.is_excluded)
        self.has_grown = True
        return judgment

    def take_in(self, entry: LogEntry, remarks: Remarks, is_excluded: bool) -> None:
        if not is_excluded:
            self.counted.append(entry)
        is_own = entry.assessor_id == self.assignment.assessor_id
        if not is_own or entry.role not in (self.role, Role.CHECK):
            return
        if entry.answer == Judgment.Answer.UNDO:
            self.own.pop(entry.document, None)
        else:
            self.own[entry.document] = (entry, remarks)


@contextmanager
def open_assignment_log(assessor: Member, assignment_id: int) -> Iterator[AssignmentLog]:
    """One transaction, in which nobody else can change the assignment."""
    with transaction.atomic():
        log = AssignmentLog(lock_assignment(assessor, assignment_id))
        yield log
        if log.has_grown:
            refill_queue.request(log.topic.pk)
