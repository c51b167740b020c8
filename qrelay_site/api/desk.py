"""The API operations with which a person judges: take a document, submit an answer."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, Router, Schema

from judging import models
from judging.assignments.dispatch import find_assignment, take_topic
from judging.desk.no_topic import explain_no_topic
from judging.desk.prefetch import next_document
from judging.desk.submissions import Submission, Text, record_judgment
from judging.documents.images import send_image
from qrelay_site.api.schemas import ShownDocument, Topic, replies
from qrelay_site.api.tokens import MEMBER, PERSON, ApiRequest

router = Router(tags=["Judging"], auth=PERSON)

Digest = Annotated[str, Field(pattern="^[0-9a-f]+$")]
WEBP: dict[str, object] = {"responses": {200: {"content": {"image/webp": {}}}}}


class Next(Schema):
    topic: Topic | None = None
    document: ShownDocument | None = None
    idle: str | None = Field(default=None, description="Why there is no document, in one word.")
    advice: str | None = None


class AnswerRequest(Submission, extra="forbid"):
    submission_id: UUID = Field(description="Your own. Sent twice, the answer is stored once.")
    topic: Text


class Receipt(Schema):
    submission_id: UUID
    document: str
    answer: models.Judgment.Answer
    grade: int | None
    created_at: datetime


@router.post("/{int:campaign_id}/next", response=replies(Next))
def take_next_document(request: ApiRequest, campaign_id: int) -> Next:
    """Get the document to judge, taking a topic if you have none. It repeats until you answer."""
    assignment = take_topic(request.auth)
    if assignment and (document := next_document(assignment)):
        return Next.model_validate({"topic": assignment.topic, "document": document})
    reason = explain_no_topic(request.auth)
    return Next(idle=reason.code, advice=f"{reason.heading}. {reason.advice}")


@router.get(
    "/{int:campaign_id}/images/{digest}",
    auth=MEMBER,
    response=replies(None),
    openapi_extra=WEBP,
)
def show_image(
    request: ApiRequest, campaign_id: int, digest: Digest, document: Text = ""
) -> HttpResponse:
    """Download one of a document's `images`. An assessor gets only those of their documents."""
    return send_image([request.auth], document, digest)


@router.post("/{int:campaign_id}/judgments", response=replies(Receipt))
def submit_judgment(
    request: ApiRequest, campaign_id: int, answer: AnswerRequest
) -> models.Judgment:
    """Store a person's answer, and reply once it is committed. A model submits machine labels."""
    submission = Submission(**answer.model_dump(exclude={"topic"}))
    return record_judgment(find_assignment(request.auth, answer.topic), submission)
