"""Time that assessors spend on work other than judging."""

from django.db import models
from django.utils import timezone

from judging.accounts.models import Member
from judging.campaigns.changes import TrackedModel
from judging.topics.models import Topic


class Overhead(TrackedModel):
    """Active time spent on choosing and writing a topic, as the Million Query track logged it."""

    campaign_path = "assessor__campaign_id"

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
