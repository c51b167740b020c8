"""A campaign and its runs."""

import secrets
from typing import Any, ClassVar, Self

from django.db import models, transaction
from django.db.models import Count, F, Func, OuterRef, Q, Subquery

from judging.campaigns.changes import Change, TrackedModel, TrackedQuerySet
from judging.campaigns.imported import TrackedCountedManager, upload_field
from judging.database.fields import TypedJSONField
from qrelay.data.pools import DEFAULT_DEPTH

DEFAULT_KIND = "adhoc"
DEFAULT_GRADE_LABELS = ("Not relevant", "Partly relevant", "Relevant", "Highly relevant")


def new_seed() -> int:
    return secrets.randbits(31)


def default_grade_labels() -> list[str]:
    return list(DEFAULT_GRADE_LABELS)


class CampaignQuerySet(TrackedQuerySet["Campaign"]):
    def live(self) -> Self:
        return self.filter(deleted_at=None)

    def imported(self) -> Self:
        return self.live().exclude(status=Campaign.Status.DRAFT)

    def with_revision(self) -> Self:
        """Annotate `revision`: the number of changes so far. See `judging.campaigns.changes`."""
        recent = Change.objects.filter(campaign=OuterRef("pk"))
        count = Subquery(recent.values(count=Func("pk", function="COUNT")))
        return self.annotate(revision=F("compacted_changes") + count)


class Campaign(TrackedModel):
    """One evaluation: its design, its settings and its budget."""

    campaign_path = "pk"
    untracked_fields = {"compacted_changes"}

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
    # A name in `judging.kinds.KINDS`.
    kind = models.CharField(max_length=30, default=DEFAULT_KIND)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # How many `Change` rows were counted and deleted.
    compacted_changes = models.PositiveBigIntegerField(default=0)

    # What the picks, the headline and the verdict serve. If empty, the kind's own headline.
    measure = models.CharField(max_length=60, blank=True)
    strategy = models.CharField(max_length=30)
    # Judgments per topic. Each topic gets one of these targets.
    targets = TypedJSONField(list[int])
    pool_depth = models.PositiveSmallIntegerField(default=DEFAULT_DEPTH)
    # Judgments of a top-up that the worker has yet to distribute among topics.
    top_up_owed = models.PositiveIntegerField(default=0)
    seed = models.PositiveIntegerField(default=new_seed)

    # A label's position is its grade.
    grade_labels = TypedJSONField(list[str], default=default_grade_labels)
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

    objects = CampaignQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(deleted_at=None), name="one_live_campaign_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def has_several_targets(self) -> bool:
        return len(set(self.targets)) > 1

    def count_topics(self) -> dict[str, int]:
        selected = self.topics.filter(is_selected=True)
        return selected.aggregate(selected=Count("pk"), finished=Count("finished_at"))

    def read_revision(self) -> int:
        return Campaign.objects.with_revision().only("pk").get(pk=self.pk).revision  # type: ignore[attr-defined]

    @transaction.atomic
    def compact_changes(self) -> None:
        """Replace the `Change` rows by their count, so that the revision stays quick to read."""
        count, _ = self.changes.all().delete()
        Campaign.objects.filter(pk=self.pk).update(compacted_changes=F("compacted_changes") + count)


class Run(TrackedModel):
    """A search system in a campaign. Its rankings are stored with each topic."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="runs")
    upload = upload_field()
    # Its row in every stored pool, which never changes.
    row = models.PositiveIntegerField()
    # Its place among the runs that count. None while it is withdrawn or replaced.
    position: "models.PositiveIntegerField[int | None, Any]" = models.PositiveIntegerField(
        null=True
    )
    name = models.TextField()
    is_late = models.BooleanField(default=False)
    # Withdrawn by itself, whether or not its file is.
    is_withdrawn = models.BooleanField(default=False)

    objects: ClassVar[TrackedCountedManager["Run"]] = TrackedCountedManager()  # type: ignore[assignment]
    stored = TrackedQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "row"], name="one_run_per_row"),
            models.UniqueConstraint(
                fields=["campaign", "name"],
                condition=Q(position__isnull=False),
                name="one_run_per_name",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def counts() -> Q:
        return Q(position__isnull=False)
