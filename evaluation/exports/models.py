"""The stored releases."""

from typing import Self

from django.db import models
from django.utils.text import slugify

from judging.models import Campaign


class ReleaseQuerySet(models.QuerySet["Release"]):
    def frozen(self) -> Self:
        return self.exclude(number=None).order_by("number")


class Release(models.Model):
    """An immutable, numbered zip file of a campaign's exports."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="releases")
    # Empty until the whole bundle is stored.
    number = models.PositiveIntegerField(null=True)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    topic_count = models.PositiveIntegerField()
    judgment_count = models.PositiveIntegerField()
    # The campaign's latest revision that is known to give these bytes.
    revision = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_release_per_number")
        ]

    def __str__(self) -> str:
        return f"Release {self.number}"

    @property
    def file(self) -> str:
        return f"{slugify(self.campaign.name) or 'campaign'}-release-{self.number}.zip"


class ReleaseChunk(models.Model):
    """One piece of a release's zip file. Separate rows keep each write short."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.release}"
