"""The desk's main request: store the browser's outbox, and reply with what to show next."""

from django.db.models import QuerySet
from django.urls import reverse
from pydantic import ValidationError

from judging.assignments.assignment_log import AssignmentLog, open_assignment_log
from judging.assignments.dispatch import started_assignments, take_topic, worked_assignments
from judging.database.compiled import compiled_query
from judging.desk.assignment_state import build_assignment_state
from judging.desk.no_topic import CHOOSING, UNKNOWN_ASSIGNMENT, explain_no_topic
from judging.desk.prefetch import offer_documents
from judging.desk.protocol import OutboxEntry, Rejection, SyncReply, SyncRequest
from judging.desk.submissions import Submission, append_judgment
from judging.desk.write_ups import link_write_up, needs_description
from judging.models import Assignment, Campaign, Member
from qrelay.errors import InputError


def open_desk(assessor: Member, chosen: str | None = None) -> SyncReply:
    """Build the state that the page starts with. Opening the page takes no topic.

    `chosen` is the id, as a link gives it, of an earlier assignment to go back to.
    """
    if assessor.is_excluded:
        return SyncReply(no_topic=explain_no_topic(assessor))
    for earlier in worked_assignments(assessor) if chosen else ():
        if str(earlier.pk) == chosen:
            return show_assignment(earlier)
    if assignment := started_assignments(assessor).first():
        return show_assignment(assignment)
    latest = assessor.assignments.order_by("pk").last()
    if latest and latest.is_complete:
        return show_assignment(latest)
    return SyncReply(no_topic=explain_no_topic(assessor))


def sync_outbox(assessor: Member, request: SyncRequest) -> SyncReply:
    """Store or reject every entry, in one transaction per assignment, and say what comes next."""
    is_idle = request.is_heartbeat and not request.entries and not request.wants_topic
    if is_idle and request.is_unassigned and request.assignment:
        returned = find_returned_assignment(assessor, request.assignment)
        return show_assignment(returned) if returned else SyncReply()
    if is_idle and (request.assignment,) in read_open_assignment_ids(assessor.pk):
        return SyncReply()
    rejections = []
    reply = SyncReply(no_topic=UNKNOWN_ASSIGNMENT if request.assignment else None)
    for pk in dict.fromkeys([*(entry.assignment for entry in request.entries), request.assignment]):
        if pk is None:
            continue
        entries = [entry for entry in request.entries if entry.assignment == pk]
        try:
            with open_assignment_log(assessor, pk) as log:
                rejections += store_entries(log, entries)
                prefetch = offer_documents(log) if pk == request.assignment else None
        except InputError as error:
            rejections += [reject(entry, str(error)) for entry in entries]
            continue
        # After the commit, so that rendering documents holds no lock.
        if prefetch:
            state = build_assignment_state(log, prefetch, request.cached, request.requested)
            reply = SyncReply(state=state)
    if request.wants_topic or assessor.is_excluded:
        reply = show_next_topic(assessor)
    reply.rejections = rejections
    return reply


@compiled_query
def read_open_assignment_ids(assessor_id: int) -> QuerySet[Assignment, tuple[int]]:
    return Assignment.objects.filter(assessor=assessor_id, ended_at=None).values_list("pk")


def find_returned_assignment(assessor: Member, ended: int) -> Assignment | None:
    """Find the open assignment under which an ended one's topic has come back to its assessor."""
    if assessor.campaign.status != Campaign.Status.OPEN:
        return None
    topic = assessor.assignments.filter(pk=ended).values("topic")
    return assessor.assignments.filter(ended_at=None, topic__in=topic).first()


def store_entries(log: AssignmentLog, entries: list[OutboxEntry]) -> list[Rejection]:
    """Append the valid entries to the log, and return a rejection for each of the others."""
    rejections = []
    for entry in entries:
        try:
            append_judgment(log, Submission.model_validate(entry.model_dump()))
        except ValidationError as error:
            problem = error.errors()[0]
            rejections.append(reject(entry, f"{problem['loc'][0]}: {problem['msg']}."))
        except InputError as error:
            rejections.append(reject(entry, str(error)))
    return rejections


def reject(entry: OutboxEntry, reason: str) -> Rejection:
    return Rejection(document=entry.document, reason=reason)


def show_next_topic(assessor: Member) -> SyncReply:
    """Take a topic for the assessor, or send them to choose a query, or say why there is none."""
    if assignment := take_topic(assessor):
        return show_assignment(assignment)
    reason = explain_no_topic(assessor)
    if reason == CHOOSING:
        return SyncReply(redirect=reverse("choose-query", args=[assessor.campaign_id]))
    return SyncReply(no_topic=reason)


def show_assignment(assignment: Assignment) -> SyncReply:
    """Reply with an assignment's whole state, or with the page on which to write its topic."""
    if needs_description(assignment) and not assignment.ended_at:
        return SyncReply(redirect=link_write_up(assignment))
    with open_assignment_log(assignment.assessor, assignment.pk) as log:
        prefetch = offer_documents(log)
    return SyncReply(state=build_assignment_state(log, prefetch))
