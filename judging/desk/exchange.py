"""The desk's one request: here is my outbox; what comes next?"""

from typing import Any

from django.urls import reverse
from django.utils.crypto import salted_hmac
from pydantic import BaseModel, Field, ValidationError

from judging.assignments import in_hand, take_topic
from judging.desk.development import needs_writing
from judging.desk.idle import CHOOSING, explain_idleness
from judging.desk.sitting import describe_sitting
from judging.judgments import Submission, record_judgment
from judging.models import Assignment, Member
from qrelay.errors import InputError

Reply = dict[str, Any]


class Letter(BaseModel):
    # Whose outbox it is.
    owner: str
    # Checked one by one, so that a bad entry cannot hold up those behind it.
    entries: list[dict[str, Any]] = Field([], max_length=200)
    assignment: int | None = None
    wants_topic: bool = False
    have: list[str] = []
    wanted: list[str] = Field([], max_length=20)


def outbox_owner(assessor: Member) -> str:
    """Differs between people, and between sites that have had the same address."""
    return salted_hmac("outbox", str(assessor.pk)).hexdigest()[:20]


def open_desk(assessor: Member) -> Reply:
    """What the page starts with. Looking at the desk takes no topic."""
    if assignment := in_hand(assessor).first():
        return begin(assignment)
    latest = assessor.assignments.order_by("pk").last()
    if latest and latest.is_complete:
        return {"sitting": describe_sitting(latest)}
    return {"idle": explain_idleness(assessor)._asdict()}


def answer_letter(assessor: Member, letter: Letter) -> Reply:
    """Once the reply is sent, every entry is either stored or among the refusals."""
    named = [letter.assignment, *(entry.get("assignment") for entry in letter.entries)]
    assignments = assessor.assignments.in_bulk([pk for pk in named if isinstance(pk, int)])
    refusals = []
    for entry in letter.entries:
        try:
            store_entry(entry, assignments)
        except InputError as error:
            refusals.append({"document": entry.get("document"), "reason": str(error)})
    reply: Reply = {"refusals": refusals}
    if letter.wants_topic:
        return reply | find_work(assessor)
    if assignment := assignments.get(letter.assignment):
        reply["sitting"] = describe_sitting(assignment, letter.have, letter.wanted)
    return reply


def store_entry(entry: dict[str, Any], assignments: dict[int, Assignment]) -> None:
    pk = entry.get("assignment")
    if not isinstance(pk, int) or pk not in assignments:
        raise InputError("Its topic was not given to you.")
    try:
        submission = Submission.model_validate(entry)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][0]}: {problem['msg']}.") from error
    record_judgment(assignments[pk], submission)


def find_work(assessor: Member) -> Reply:
    if assignment := take_topic(assessor):
        return begin(assignment)
    idle = explain_idleness(assessor)
    if idle == CHOOSING:
        return {"address": reverse("choose-query", args=[assessor.campaign_id])}
    return {"idle": idle._asdict()}


def begin(assignment: Assignment) -> Reply:
    if needs_writing(assignment):
        where = [assignment.assessor.campaign_id, assignment.pk]
        return {"address": reverse("write-topic", args=where)}
    return {"sitting": describe_sitting(assignment)}
