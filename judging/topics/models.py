"""A campaign's topics, with their rankings, pools and documents."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from django.db import models

from judging.campaigns.changes import TrackedModel, TrackedQuerySet
from judging.campaigns.imported import (
    CountedManager,
    TrackedCountedManager,
    is_counted,
    upload_field,
)
from judging.campaigns.models import Campaign
from judging.database.fields import TypedJSONField
from qrelay.data.documents import Field
from qrelay.sampling.sample import Sample


@dataclass(frozen=True)
class Subtopic:
    id: str
    text: str


class Topic(TrackedModel):
    """An information need, and how many judgments it gets."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="topics")
    upload = upload_field(db_index=True)
    # The id that the organiser's files use.
    key = models.TextField()
    query = models.TextField()
    reformulation = models.TextField(blank=True)
    description = models.TextField(blank=True)
    narrative = models.TextField(blank=True)
    # Such as {"length": "short"}.
    categories = TypedJSONField(dict[str, str], default=dict)
    subtopics = TypedJSONField(list[Subtopic], default=list)
    hardness = models.FloatField(default=0)

    # Topics open in this order, which is shuffled so that any first few are a fair sample.
    position = models.PositiveIntegerField(default=0)
    is_selected = models.BooleanField(default=True)
    target = models.PositiveIntegerField(default=0)
    top_up = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[TrackedCountedManager["Topic"]] = TrackedCountedManager()  # type: ignore[assignment]
    stored = TrackedQuerySet.as_manager()
    counts = staticmethod(is_counted)

    class Meta:
        indexes = [models.Index(fields=["campaign", "finished_at", "position"])]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_topic_per_key")
        ]

    def __str__(self) -> str:
        return self.key


class TopicRuns(models.Model):
    """Every run's ranking for one topic, as the bytes of a `TopicRankings`."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="runs")
    rankings = models.BinaryField()

    def __str__(self) -> str:
        return f"Runs of topic {self.topic}"


class TopicPool(TrackedModel):
    """The documents of a topic that may be judged. Others name them by position in `documents`."""

    campaign_path = "topic__campaign_id"

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="pool")
    documents = TypedJSONField(list[str])
    # Drawn once, with the first plan.
    sample = TypedJSONField(Sample, null=True)
    # The rows of the runs that counted at the draw. If None, the sample's first `frame_runs`.
    sampled_rows = TypedJSONField(list[int], null=True)
    # For each document, the position of the first that looks the same. Set with the first plan.
    duplicates = TypedJSONField(list[int], null=True)
    # By document id, the entries of `duplicates` that had an answer when the layout changed.
    fixed_groups = TypedJSONField(dict[str, int], default=dict)
    # The positions of the documents that have no text.
    textless = TypedJSONField(list[int], default=list)
    # By document id: those given through the API, and by upload those that came in files.
    machine_labels = TypedJSONField(dict[str, float], default=dict)
    imported_labels = TypedJSONField(dict[str, dict[str, float]], default=dict)
    # Runs by documents, compressed. See `judging.topics.pools`.
    ranks = models.BinaryField()

    def __str__(self) -> str:
        return f"Pool of topic {self.topic}"


class StoredPage(NamedTuple):
    """A `qrelay.formats.media.pages.Page`, with the digest of its `Image` in place of the bytes."""

    image: str
    width: int
    height: int
    text: str
    boxes: str


@dataclass(frozen=True)
class Attachment:
    """An image or a PDF of a document, or why it is missing."""

    # Empty if the file is itself the document.
    field: str = ""
    # The path or the URL that the field gave.
    source: str = ""
    is_pdf: bool = False
    pages: tuple[StoredPage, ...] = ()
    # Why it is not shown.
    problem: str = ""
    # If it came after its document, the files that it came with.
    uploads: tuple[int, ...] = ()


class Document(models.Model):
    """A pooled document. Its title and text are those that are shown now."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="documents", db_index=False)
    key = models.TextField()
    upload = upload_field()
    # Equal for documents that look the same.
    digest = models.BigIntegerField()
    is_html = models.BooleanField(default=False)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    # Every field of its record. See `judging.documents.storage`.
    fields = TypedJSONField(list[Field], default=list)
    media = TypedJSONField(list[Attachment], default=list)
    # Some of `media` is or was missing. See `judging.documents.late_media`.
    lacks_media = models.BooleanField(default=False)

    objects = CountedManager["Document"]()
    stored = models.Manager["Document"]()

    class Meta:
        indexes = [
            models.Index(
                fields=["campaign"], condition=models.Q(lacks_media=True), name="lacking_media"
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "key", "upload"], name="one_document_per_key"
            )
        ]

    def __str__(self) -> str:
        return self.key
