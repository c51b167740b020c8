from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.models.people import Member
from judging.models.topics import Topic


class Assignment(models.Model):
    """An assessor's lease on a topic."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="assignments")
    assessor = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    is_second_opinion = models.BooleanField(default=False)
    # Empty for a topic that an organiser assigned: it waits for its assessor.
    expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Set when it is finished, abandoned or taken away.
    ended_at = models.DateTimeField(null=True, blank=True)
    is_complete = models.BooleanField(default=False)
    # The documents that its assessor was sent. Answers for these are taken however late.
    offered = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["topic", "is_second_opinion"],
                condition=Q(ended_at=None),
                name="one_assessor_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.topic} for {self.assessor}"

    @property
    def role(self) -> str:
        return Judgment.Role.SECOND if self.is_second_opinion else Judgment.Role.FIRST


class Judgment(models.Model):
    """An entry of the append-only log. `judging.standing` says which entries count."""

    class Role(models.TextChoices):
        FIRST = "first"
        SECOND = "second"
        # An assessor's answer for a gold document.
        CHECK = "check"
        # An organiser's settlement of a disagreement.
        RULING = "ruling"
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
    subtopics = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    note = models.TextField(blank=True)
    passage = models.TextField(blank=True)
    # The file that an imported grade came from.
    origin = models.TextField(blank=True)
    active_seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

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


class Gold(models.Model):
    """A known grade, to check assessors against."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="gold")
    document = models.TextField()
    grade = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "document"], name="one_gold_grade")]

    def __str__(self) -> str:
        return f"{self.topic} {self.document} {self.grade}"


class Overhead(models.Model):
    """Active time spent on choosing and writing a topic, as the Million Query track logged it."""

    class Step(models.TextChoices):
        REFRESH = "refresh"
        VIEW = "view"
        LAST_VIEW = "last_view"
        TOPIC = "topic"

    assessor = models.ForeignKey(Member, models.CASCADE, related_name="overheads")
    # The topic chosen in the end; empty until then.
    topic = models.ForeignKey(Topic, models.CASCADE, null=True, related_name="overheads")
    step = models.CharField(max_length=10, choices=Step)
    active_seconds = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.step} {self.active_seconds:.1f} s"
