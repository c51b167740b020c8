"""An assignment with its topic's judgment log, read once per request."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from django.db import transaction

from judging.assignments.leases import lock_assignment
from judging.log.current import CurrentJudgments, JudgmentRole, LogEntry
from judging.models import Assignment, Gold, Judgment, Member
from judging.selection.plans import plan_topic


class Comments(NamedTuple):
    """The free-text fields of a judgment."""

    reason: str
    note: str
    passage: str


class OwnAnswer(NamedTuple):
    """A current answer by the assignment's own assessor."""

    entry: LogEntry
    comments: Comments


class AssignmentLog:
    """The judgments that assessors made on an assignment's topic, kept in step with appends."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.topic = assignment.topic
        self.role = assignment.role
        # The entries of all assessors who are not excluded.
        self.entries: list[LogEntry] = []
        # By document, in the order in which they were first given.
        self.own_answers: dict[str, OwnAnswer] = {}
        self.has_new_entries = False
        log = Judgment.objects.filter(topic=self.topic, assessor__isnull=False).order_by("pk")
        fields = ("assessor__is_excluded", *Comments._fields, *LogEntry._fields)
        for is_excluded, reason, note, passage, *entry in log.values_list(*fields):
            self._apply(LogEntry(*entry), Comments(reason, note, passage), is_excluded)

    @cached_property
    def gold(self) -> list[str]:
        """The topic's gold documents."""
        return sorted(Gold.objects.filter(topic=self.topic).values_list("document", flat=True))

    @property
    def current(self) -> CurrentJudgments:
        return CurrentJudgments(self.entries)

    def was_offered(self, document: str) -> bool:
        """Say whether the assessor was sent this document, and so may see it and answer for it."""
        return document in self.own_answers or document in self.assignment.offered

    def append(self, judgment: Judgment) -> None:
        """Save a new judgment as this assessor's, on this topic."""
        assessor = self.assignment.assessor
        judgment.topic, judgment.assessor = self.topic, assessor
        judgment.save()
        entry = LogEntry(*(getattr(judgment, name) for name in LogEntry._fields))
        comments = Comments(judgment.reason, judgment.note, judgment.passage)
        self._apply(entry, comments, assessor.is_excluded)
        self.has_new_entries = True

    def _apply(self, entry: LogEntry, comments: Comments, is_excluded: bool) -> None:
        if not is_excluded:
            self.entries.append(entry)
        is_own = entry.assessor_id == self.assignment.assessor_id
        if not is_own or entry.role not in (self.role, JudgmentRole.GOLD_CHECK):
            return
        if entry.answer == Judgment.Answer.UNDO:
            self.own_answers.pop(entry.document, None)
        else:
            self.own_answers[entry.document] = OwnAnswer(entry, comments)


@contextmanager
def open_assignment_log(assessor: Member, assignment_id: int) -> Iterator[AssignmentLog]:
    """Lock an assignment for one transaction. If its log grows, request a new plan at the end."""
    with transaction.atomic():
        log = AssignmentLog(lock_assignment(assessor, assignment_id))
        yield log
        if log.has_new_entries:
            plan_topic.request(log.topic.pk)
