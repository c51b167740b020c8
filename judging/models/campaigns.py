import secrets
from typing import Self

from django.db import models
from django.db.models import Count, F, Q

from qrelay.pools import DEFAULT_DEPTH

DEFAULT_GRADE_LABELS = ("Not relevant", "Partly relevant", "Relevant", "Highly relevant")


def new_seed() -> int:
    return secrets.randbits(31)


def default_grade_labels() -> list[str]:
    return list(DEFAULT_GRADE_LABELS)


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def live(self) -> Self:
        return self.filter(deleted_at=None)

    def imported(self) -> Self:
        return self.live().exclude(status=Campaign.Status.DRAFT)


class Campaign(models.Model):
    class Kind(models.TextChoices):
        AD_HOC = "adhoc", "Ad hoc"
        DIVERSITY = "diversity"
        SESSION = "session"

    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        # No new topic opens; those under way may end.
        PAUSED = "paused"

    class Unit(models.TextChoices):
        JUDGMENTS = "judgments"
        HOURS = "hours"
        MONEY = "money"

    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.AD_HOC)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # Goes up with every change that a report could show.
    revision = models.PositiveBigIntegerField(default=0)

    strategy = models.CharField(max_length=30)
    targets = models.JSONField()
    pool_depth = models.PositiveSmallIntegerField(default=DEFAULT_DEPTH)
    # Judgments of a top-up that the worker has yet to share out among topics.
    top_up_owed = models.PositiveIntegerField(default=0)
    seed = models.PositiveIntegerField(default=new_seed)

    # A label's position is its grade.
    grade_labels = models.JSONField(default=default_grade_labels)
    min_grade = models.PositiveSmallIntegerField(default=1)
    guidelines = models.TextField(blank=True)
    develops_topics = models.BooleanField(default=False)
    second_opinion_share = models.FloatField(default=0)

    budget = models.FloatField(null=True, blank=True)
    budget_unit = models.CharField(max_length=10, choices=Unit, default=Unit.JUDGMENTS)
    hourly_rate = models.FloatField(default=0)
    currency = models.CharField(max_length=8, default="USD")
    stop_confidence = models.FloatField(default=0.95)
    # The k of the dashboard's P@k and nDCG@k.
    cutoff = models.PositiveSmallIntegerField(default=10)

    objects = CampaignQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(deleted_at=None), name="one_live_campaign_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def count_topics(self) -> dict[str, int]:
        selected = self.topics.filter(is_selected=True)
        return selected.aggregate(selected=Count("pk"), finished=Count("finished_at"))

    def touch(self) -> None:
        Campaign.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


class Run(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="runs")
    # Its row in every pool.
    position = models.PositiveIntegerField()
    name = models.TextField()
    is_late = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "position"], name="one_run_per_row"),
            models.UniqueConstraint(fields=["campaign", "name"], name="one_run_per_name"),
        ]

    def __str__(self) -> str:
        return self.name


class Lessons(models.Model):
    """What a strategy has learnt from the campaign. It can always be learnt again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lessons")
    strategy = models.CharField(max_length=30)
    arrays = models.BinaryField()
    judgment_count = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "strategy"], name="one_lesson_per_strategy")
        ]

    def __str__(self) -> str:
        return f"{self.strategy} after {self.judgment_count} judgments"
