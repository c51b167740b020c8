"""The judgment log, and the gold grades that assessors are checked against."""

from typing import ClassVar
from uuid import uuid4

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from judging.accounts.models import Member
from judging.campaigns.changes import TrackedModel, TrackedQuerySet
from judging.campaigns.imported import (
    UNCOUNTED_TOPICS,
    NotIn,
    TrackedCountedManager,
    is_counted,
    upload_field,
)
from judging.database.fields import TypedJSONField
from judging.topics.models import Topic


class Judgment(TrackedModel):
    """An entry of the append-only log. `judging.log.current` says which entries count."""

    campaign_path = "topic__campaign_id"

    class Role(models.TextChoices):
        FIRST = "first"
        SECOND = "second"
        # An assessor's answer for a gold document.
        GOLD_CHECK = "check"
        # An organiser's decision on a disagreement. The log's export shows the value.
        ADJUDICATION = "ruling"
        IMPORTED = "imported"

    class Answer(models.TextChoices):
        GRADE = "grade"
        CANNOT_JUDGE = "cannot"
        UNDO = "undo"

    # Made by the client, so that a resend is stored once.
    submission_id = models.UUIDField(default=uuid4, unique=True)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="judgments")
    document = models.TextField()
    assessor = models.ForeignKey(Member, models.CASCADE, null=True, related_name="judgments")
    role = models.CharField(max_length=10, choices=Role, default=Role.FIRST)
    answer = models.CharField(max_length=10, choices=Answer, default=Answer.GRADE)
    grade = models.PositiveSmallIntegerField(null=True)
    # In a session, `grade` is for the reformulation and this is for the first query.
    first_query_grade = models.PositiveSmallIntegerField(null=True)
    # The ids of the subtopics that the document covers.
    subtopics = TypedJSONField(list[str], default=list)
    reason = models.TextField(blank=True)
    note = models.TextField(blank=True)
    passage = models.TextField(blank=True)
    # The file that an imported grade came from.
    origin = models.TextField(blank=True)
    upload = upload_field()
    # Its assessor no longer held the topic when it arrived.
    is_late = models.BooleanField(default=False)
    # The submission id of the entry that this one takes back, if the assessor pressed Undo.
    undoes = models.UUIDField(null=True)
    active_seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[TrackedCountedManager["Judgment"]] = TrackedCountedManager()  # type: ignore[assignment]
    stored = TrackedQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(answer="grade", grade__isnull=False)
                | (~Q(answer="grade") & Q(grade__isnull=True)),
                name="only_grades_have_a_grade",
            )
        ]

    def __str__(self) -> str:
        return f"{self.topic} {self.document} {self.answer} {self.grade}"

    @staticmethod
    def counts() -> Q:
        """Test that an entry is in the log: an imported one is, while its file and topic count."""
        return is_counted(NotIn("topic", subquery=UNCOUNTED_TOPICS))


class Gold(TrackedModel):
    """A known grade, to check assessors against."""

    campaign_path = "topic__campaign_id"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="gold")
    document = models.TextField()
    grade = models.PositiveSmallIntegerField()
    upload = upload_field()

    objects: ClassVar[TrackedCountedManager["Gold"]] = TrackedCountedManager()  # type: ignore[assignment]
    stored = TrackedQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "document", "upload"], name="one_gold_grade")
        ]

    def __str__(self) -> str:
        return f"{self.topic} {self.document} {self.grade}"

    @staticmethod
    def counts() -> Q:
        """Test that a grade is the latest for its document, of the files that count."""
        same = Gold.stored.filter(topic=OuterRef("topic"), document=OuterRef("document"))
        return Judgment.counts() & ~Q(Exists(same.filter(is_counted(), pk__gt=OuterRef("pk"))))
