"""An assignment with its topic's log, read once for all that one request does with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction

from judging.desk.leases import lock_assignment
from judging.models import Assignment, Gold, Judgment, Member
from judging.queues import refill_queue
from judging.standing import Entry, Role, Standing


class Remarks(NamedTuple):
    reason: str
    note: str
    passage: str


class Sheet:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.topic = assignment.topic
        self.role = assignment.role
        # The entries that count, whoever made them.
        self.counted: list[Entry] = []
        # This assessor's answers that stand, by document, in the order first given.
        self.own: dict[str, tuple[Entry, Remarks]] = {}
        self.has_grown = False
        log = Judgment.objects.filter(topic=self.topic, assessor__isnull=False).order_by("pk")
        fields = ("assessor__is_set_aside", *Remarks._fields, *Entry._fields)
        for is_set_aside, reason, note, passage, *entry in log.values_list(*fields):
            self.take_in(Entry(*entry), Remarks(reason, note, passage), is_set_aside)

    @cached_property
    def gold(self) -> list[str]:
        return sorted(Gold.objects.filter(topic=self.topic).values_list("document", flat=True))

    @property
    def standing(self) -> Standing:
        return Standing(self.counted)

    def was_given(self, document: str) -> bool:
        return document in self.own or document in self.assignment.offered

    def append(self, **fields: Any) -> Judgment:
        assessor = self.assignment.assessor
        judgment = Judgment.objects.create(topic=self.topic, assessor=assessor, **fields)
        entry = Entry(*(getattr(judgment, name) for name in Entry._fields))
        remarks = Remarks(judgment.reason, judgment.note, judgment.passage)
        self.take_in(entry, remarks, assessor.is_set_aside)
        self.has_grown = True
        return judgment

    def take_in(self, entry: Entry, remarks: Remarks, is_set_aside: bool) -> None:
        if not is_set_aside:
            self.counted.append(entry)
        is_own = entry.assessor_id == self.assignment.assessor_id
        if not is_own or entry.role not in (self.role, Role.CHECK):
            return
        if entry.answer == Judgment.Answer.UNDO:
            self.own.pop(entry.document, None)
        else:
            self.own[entry.document] = (entry, remarks)


@contextmanager
def open_sheet(assessor: Member, assignment_id: int) -> Iterator[Sheet]:
    """One transaction, in which nobody else can change the assignment."""
    with transaction.atomic():
        sheet = Sheet(lock_assignment(assessor, assignment_id))
        yield sheet
        # Last, because all assessors of a campaign queue for its row.
        if sheet.has_grown:
            assessor.campaign.touch()
            refill_queue.request(sheet.topic.pk)
