from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.models.people import Member


class CredentialQuerySet(models.QuerySet["Credential"]):
    def tokens(self) -> Self:
        return self.filter(kind=Credential.Kind.TOKEN)

    def usable(self) -> Self:
        """Organisers keep their way in to a deleted campaign, so that they can bring it back."""
        has_access = Q(member__campaign__deleted_at=None) | Q(member__is_organiser=True)
        unexpired = self.filter(has_access, expires_at__gt=timezone.now())
        return unexpired.exclude(member__is_removed=True)


class Credential(models.Model):
    """A sign-in link or an API token, for one member or one owner. Revoking it deletes it."""

    class Kind(models.TextChoices):
        LINK = "link"
        TOKEN = "token"

    kind = models.CharField(max_length=10, choices=Kind)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="credentials")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="credentials"
    )
    # The organiser who made this link for somebody else, and so has seen its secret.
    maker = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links_made")
    label = models.CharField(max_length=100, blank=True)
    # Such a token reads documents and gives machine labels, and does nothing else.
    is_machine_judge = models.BooleanField(default=False)
    # The start of the secret, which names it; the whole is known only by its digest.
    prefix = models.CharField(max_length=12, unique=True)
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    objects = CredentialQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(member=None) ^ Q(owner=None), name="one_holder_per_credential"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.prefix}"
