"""Members of a campaign, their credentials, and the audit log."""

from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.campaigns.changes import TrackedModel, TrackedQuerySet
from judging.campaigns.models import Campaign


class MemberQuerySet(TrackedQuerySet["Member"]):
    def active(self) -> Self:
        return self.filter(is_removed=False)


class Member(TrackedModel):
    """A person's membership of one campaign."""

    untracked_fields = {"role", "is_removed"}
    tracks_new_rows = False

    class Role(models.TextChoices):
        ASSESSOR = "assessor"
        ORGANISER = "organiser"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    # Set for the campaign's creator. Those who are invited have no account to take over.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships"
    )
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=20, choices=Role, default=Role.ASSESSOR)
    # They cannot sign in; their judgments still count.
    is_removed = models.BooleanField(default=False)
    is_simulated = models.BooleanField(default=False)
    # Their judgments stay in the log but count for nothing.
    is_excluded = models.BooleanField(default=False)
    # Replaces the campaign's hourly rate.
    hourly_rate = models.FloatField(null=True, blank=True)

    # Not stored: the link by which the current request acts as this member, if any.
    signed_in_with: "Credential | None" = None

    objects = MemberQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_member_per_user"),
            models.UniqueConstraint(fields=["campaign", "name"], name="one_member_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_organiser(self) -> bool:
        return self.role == self.Role.ORGANISER

    @property
    def is_owner(self) -> bool:
        """Whether they created the campaign, and are still an owner on this site."""
        return self.user is not None and self.user.is_staff

    def audit(self, what: str) -> None:
        """Add an entry to the campaign's audit log, in this member's name."""
        AuditEntry.objects.create(campaign_id=self.campaign_id, who=self.name, what=what)


class AuditEntry(models.Model):
    """One line of the audit log: something that an organiser did."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="audit_entries")
    who = models.CharField(max_length=150)
    what = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.who}: {self.what}"


class CredentialQuerySet(models.QuerySet["Credential"]):
    def tokens(self) -> Self:
        return self.filter(kind=Credential.Kind.TOKEN)

    def unrevoked(self) -> Self:
        return self.filter(revoked_at=None)

    def usable(self) -> Self:
        """Keep the valid credentials. An organiser's outlast deletion, to allow a restore."""
        has_access = Q(member__campaign__deleted_at=None) | Q(member__role=Member.Role.ORGANISER)
        unexpired = self.unrevoked().filter(has_access, expires_at__gt=timezone.now())
        return unexpired.exclude(member__is_removed=True)


class Credential(models.Model):
    """A sign-in link or an API token, for one member or one owner."""

    class Kind(models.TextChoices):
        LINK = "link"
        TOKEN = "token"

    kind = models.CharField(max_length=10, choices=Kind)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="credentials")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="credentials"
    )
    # The member who made it on a page, and so has seen its secret.
    maker = models.ForeignKey(Member, models.CASCADE, null=True, related_name="links_made")
    # The link that its maker had signed in with. Whoever had that link may have been the maker.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # False if it dates from before parents were recorded: any earlier link of its maker may be.
    is_parent_known = models.BooleanField(default=True)
    label = models.CharField(max_length=100, blank=True)
    # Such a token reads documents and gives machine labels, and does nothing else.
    is_machine_judge = models.BooleanField(default=False)
    # The start of the secret, which names it; the whole is known only by its digest.
    prefix = models.CharField(max_length=12, unique=True)
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
    # The row is kept, so that a chain of parents can be followed through it.
    revoked_at = models.DateTimeField(null=True)

    objects = CredentialQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(member=None) ^ Q(owner=None), name="one_holder_per_credential"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.prefix}"

    @property
    def is_link(self) -> bool:
        return self.kind == self.Kind.LINK
