"""API operations for a machine judge."""

from typing import Annotated

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from judging import models
from judging.desk.submissions import Text
from judging.selection.machine_labels import give_machine_labels, unlabelled_documents
from judging.topics.lookup import resolve_topic_ids
from qrelay_site.api.schemas import ShownDocument, Topic, replies
from qrelay_site.api.tokens import LABELLER, ApiRequest

router = Router(tags=["Machine labels"], auth=LABELLER)

# Far beyond any grade or score, and far from overflowing when it is squared.
Label = Annotated[float, Field(ge=-1e9, le=1e9, strict=True)]


class UnlabelledQuery(Schema):
    topic: Text
    count: int = Field(50, ge=1, le=500)


class Labels(Schema, extra="forbid"):
    topic: Text
    labels: dict[str, Label] = Field(description="By document id. Higher is more relevant.")


class StoredCount(Schema):
    stored: int


def ready_topics(member: models.Member) -> QuerySet[models.Topic]:
    return member.campaign.topics.exclude(campaign__status=models.Campaign.Status.DRAFT)


def find_topic(member: models.Member, key: str) -> models.Topic:
    return get_object_or_404(
        ready_topics(member), key__in=resolve_topic_ids(member.campaign, [key])
    )


@router.get("/{int:campaign_id}/topics", response=replies(list[Topic]))
def list_topics(request: ApiRequest, campaign_id: int) -> QuerySet[models.Topic]:
    """List the topics that are selected for judging, in the order in which they open."""
    return ready_topics(request.auth).filter(is_selected=True).order_by("position")


@router.get("/{int:campaign_id}/unlabelled", response=replies(list[ShownDocument]))
def list_unlabelled(
    request: ApiRequest, campaign_id: int, query: Query[UnlabelledQuery]
) -> list[models.Document]:
    """List some pooled documents that have no machine label. Label them and ask again."""
    return unlabelled_documents(find_topic(request.auth, query.topic), query.count)


@router.post("/{int:campaign_id}/machine-labels", response=replies(StoredCount))
def submit_machine_labels(request: ApiRequest, campaign_id: int, given: Labels) -> StoredCount:
    """Store machine labels. They inform picks and estimates, and are never judgments."""
    give_machine_labels(request.auth, find_topic(request.auth, given.topic), given.labels)
    return StoredCount(stored=len(given.labels))
