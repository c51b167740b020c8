"""The desk's one request: here is my outbox; what comes next?"""

from typing import Any

from django.urls import reverse
from django.utils.crypto import salted_hmac
from pydantic import BaseModel, Field, ValidationError

from judging.assignments.assignment_log import AssignmentLog, open_assignment_log
from judging.assignments.dispatch import started_assignments, take_topic
from judging.desk.assignment_state import describe_sitting
from judging.desk.development import needs_writing
from judging.desk.idle import CHOOSING, explain_idleness
from judging.desk.prefetch import offer_documents
from judging.desk.submissions import Submission, enter_judgment
from judging.models import Assignment, Member
from qrelay.errors import InputError

Reply = dict[str, Any]


class OutboxEntry(BaseModel, extra="allow"):
    """The rest is checked entry by entry, so that a bad one cannot hold up those behind it."""

    assignment: int
    document: str


class SyncRequest(BaseModel):
    # Whose outbox it is.
    owner: str
    entries: list[OutboxEntry] = Field([], max_length=200)
    # The one on the screen.
    assignment: int | None = None
    wants_topic: bool = False
    have: list[str] = []
    wanted: list[str] = Field([], max_length=20)


def outbox_owner(assessor: Member) -> str:
    """Differs between people, and between sites that have had the same address."""
    return salted_hmac("outbox", str(assessor.pk)).hexdigest()[:20]


def open_desk(assessor: Member) -> Reply:
    """What the page starts with. Looking at the desk takes no topic."""
    if assignment := started_assignments(assessor).first():
        return begin(assignment)
    latest = assessor.assignments.order_by("pk").last()
    if latest and latest.is_complete:
        return begin(latest)
    return {"idle": explain_idleness(assessor)._asdict()}


def sync_outbox(assessor: Member, letter: SyncRequest) -> Reply:
    """Once the reply is sent, every entry is either stored or among the refusals."""
    reply: Reply = {"refusals": []}
    for pk in dict.fromkeys([*(entry.assignment for entry in letter.entries), letter.assignment]):
        if pk is None:
            continue
        entries = [entry for entry in letter.entries if entry.assignment == pk]
        try:
            with open_assignment_log(assessor, pk) as log:
                reply["refusals"] += store_entries(log, entries)
                outlook = offer_documents(log) if pk == letter.assignment else None
        except InputError as error:
            reply["refusals"] += [refuse(entry, str(error)) for entry in entries]
            continue
        if outlook:
            reply["sitting"] = describe_sitting(log, outlook, letter.have, letter.wanted)
    return reply | find_work(assessor) if letter.wants_topic else reply


def store_entries(log: AssignmentLog, entries: list[OutboxEntry]) -> list[Reply]:
    """Returns the refusals."""
    refusals = []
    for entry in entries:
        try:
            enter_judgment(log, Submission.model_validate(entry.model_dump()))
        except ValidationError as error:
            problem = error.errors()[0]
            refusals.append(refuse(entry, f"{problem['loc'][0]}: {problem['msg']}."))
        except InputError as error:
            refusals.append(refuse(entry, str(error)))
    return refusals


def refuse(entry: OutboxEntry, reason: str) -> Reply:
    return {"document": entry.document, "reason": reason}


def find_work(assessor: Member) -> Reply:
    if assignment := take_topic(assessor):
        return begin(assignment)
    idle = explain_idleness(assessor)
    if idle == CHOOSING:
        return {"address": reverse("choose-query", args=[assessor.campaign_id])}
    return {"idle": idle._asdict()}


def begin(assignment: Assignment) -> Reply:
    if needs_writing(assignment) and not assignment.is_complete:
        where = [assignment.assessor.campaign_id, assignment.pk]
        return {"address": reverse("write-topic", args=where)}
    with open_assignment_log(assignment.assessor, assignment.pk) as log:
        outlook = offer_documents(log)
    return {"sitting": describe_sitting(log, outlook)}
