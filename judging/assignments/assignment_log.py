"""An assignment with its topic's judgment log, read once per request."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from judging.assignments.leases import holds_topic, lock_assignment
from judging.database.compiled import compiled_query
from judging.log.current import EXCLUDED, CurrentJudgments, JudgmentRole, LogEntry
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


class Edit(NamedTuple):
    """An answer, a change or a note of the assessor's, and the answer that it replaced."""

    document: str
    replaced: OwnAnswer | None


@compiled_query
def read_log(topic_id: int) -> QuerySet[Judgment, Any]:
    log = Judgment.objects.filter(topic=topic_id).annotate(is_excluded=EXCLUDED)
    # Imported grades may be thousands. They matter only where they replace a "cannot judge".
    unjudgeable = log.filter(answer=Judgment.Answer.CANNOT_JUDGE).values("document")
    log = log.filter(Q(assessor__isnull=False) | Q(document__in=unjudgeable)).order_by("pk")
    fields = ("is_excluded", "submission_id", "undoes", *Comments._fields, *LogEntry._fields)
    return log.values_list(*fields)


@compiled_query
def read_gold(topic_id: int) -> QuerySet[Gold, tuple[str]]:
    return Gold.objects.filter(topic=topic_id).values_list("document")


class AssignmentLog:
    """The judgments that assessors made on an assignment's topic, kept in step with appends."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.topic = assignment.topic
        self.role = assignment.role
        # The entries that are not excluded.
        self.entries: list[LogEntry] = []
        # By document, in the order in which they were first given.
        self.own_answers: dict[str, OwnAnswer] = {}
        # What Undo can take back: by submission id, oldest first.
        self.edits: dict[UUID, Edit] = {}
        # Also those whose answer was withdrawn, and those from an earlier assignment.
        self.ever_answered: set[str] = set()
        self.has_new_entries = False
        for is_excluded, pk, undoes, reason, note, passage, *entry in read_log(self.topic.pk):
            self._apply(LogEntry(*entry), Comments(reason, note, passage), is_excluded, pk, undoes)

    @cached_property
    def gold(self) -> list[str]:
        """The topic's gold documents."""
        return sorted(document for (document,) in read_gold(self.topic.pk))

    @property
    def current(self) -> CurrentJudgments:
        return CurrentJudgments(self.entries)

    def was_offered(self, document: str) -> bool:
        """Say whether the assessor was sent this document, and so may see it and answer for it."""
        return document in self.ever_answered or document in self.assignment.offered

    def append(self, judgment: Judgment) -> None:
        """Save a new judgment as this assessor's, on this topic."""
        assessor = self.assignment.assessor
        judgment.topic, judgment.assessor = self.topic, assessor
        judgment.is_late = not holds_topic(self.assignment)
        judgment.save()
        entry = LogEntry(*(getattr(judgment, name) for name in LogEntry._fields))
        comments = Comments(judgment.reason, judgment.note, judgment.passage)
        self._apply(entry, comments, assessor.is_excluded, judgment.submission_id, judgment.undoes)
        self.has_new_entries = True

    def edits_of(self, document: str) -> list[UUID]:
        return [pk for pk, edit in self.edits.items() if edit.document == document]

    def _apply(
        self,
        entry: LogEntry,
        comments: Comments,
        is_excluded: bool,
        submission_id: UUID,
        undoes: UUID | None,
    ) -> None:
        if not is_excluded:
            self.entries.append(entry)
        is_own = entry.assessor_id == self.assignment.assessor_id
        if not is_own or entry.role not in (self.role, JudgmentRole.GOLD_CHECK):
            return
        document = entry.document
        self.ever_answered.add(document)
        if entry.answer == Judgment.Answer.UNDO:
            self.own_answers.pop(document, None)
            for pk in self.edits_of(document):
                del self.edits[pk]
            return
        if undoes:
            self.edits.pop(undoes, None)
        else:
            self.edits[submission_id] = Edit(document, self.own_answers.get(document))
        self.own_answers[document] = OwnAnswer(entry, comments)


@contextmanager
def open_assignment_log(assessor: Member, assignment_id: int) -> Iterator[AssignmentLog]:
    """Lock an assignment for one transaction. If its log grows, request a new plan at the end."""
    with transaction.atomic():
        log = AssignmentLog(lock_assignment(assessor, assignment_id))
        yield log
        if log.has_new_entries:
            plan_topic.request(log.topic.pk)
