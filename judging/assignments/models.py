"""The record of which assessor holds which topic."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.accounts.models import Member
from judging.campaigns.changes import TrackedModel
from judging.database.fields import TypedJSONField
from judging.log.models import Judgment
from judging.topics.models import Topic


class Assignment(TrackedModel):
    """An assessor's lease on a topic."""

    campaign_path = "topic__campaign_id"
    untracked_fields = {"expires_at", "offered"}

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="assignments")
    assessor = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    is_second_opinion = models.BooleanField(default=False)
    # Empty for a topic that an organiser assigned: that assignment never expires.
    expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Set when it is completed, taken back, or taken over after it expired.
    ended_at = models.DateTimeField(null=True, blank=True)
    is_complete = models.BooleanField(default=False)
    # Its assessor is not given the topic again, unless an organiser assigns it.
    is_taken_back = models.BooleanField(default=False)
    # The documents that its assessor was sent. Answers for them are accepted however late.
    offered = TypedJSONField(list[str], default=list)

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
