from typing import Self

from django.conf import settings
from django.db import models

from judging.models.campaigns import Campaign


class MemberQuerySet(models.QuerySet["Member"]):
    def active(self) -> Self:
        return self.filter(is_removed=False)


class Member(models.Model):
    """A person's part in one campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    # Set for the campaign's creator. Those who are invited have no account to take over.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships"
    )
    name = models.CharField(max_length=150)
    is_organiser = models.BooleanField(default=False)
    # They cannot sign in; their judgments still count.
    is_removed = models.BooleanField(default=False)
    is_simulated = models.BooleanField(default=False)
    # Their judgments stay in the log but count for nothing.
    is_set_aside = models.BooleanField(default=False)
    # Instead of the campaign's.
    hourly_rate = models.FloatField(null=True, blank=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_member_per_user"),
            models.UniqueConstraint(fields=["campaign", "name"], name="one_member_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def role(self) -> str:
        return "organiser" if self.is_organiser else "assessor"

    def log(self, what: str) -> None:
        Action.objects.create(campaign_id=self.campaign_id, who=self.name, what=what)


class Action(models.Model):
    """Something that an organiser did."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="actions")
    who = models.CharField(max_length=150)
    what = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.who}: {self.what}"
