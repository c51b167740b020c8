"""A deleted campaign is hidden at once, can be restored for 30 days, and is then purged."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from judging.accounts.access import all_members_of
from judging.campaigns.limits import GRACE_PERIOD
from judging.imports.cleanup import erase_campaign
from judging.jobs.background import background
from judging.models import Campaign, Job, Member
from qrelay.errors import InputError


@transaction.atomic
def delete_campaign(organiser: Member, typed_name: str) -> None:
    campaign = organiser.campaign
    if typed_name.split() != campaign.name.split():
        raise InputError(f"Nothing was deleted. To delete it, type its name: {campaign.name}")
    campaign.deleted_at = timezone.now()
    campaign.save(update_fields=["deleted_at"])
    organiser.audit("Deleted the campaign")


def restorable(request: HttpRequest) -> list[Campaign]:
    """List the deleted campaigns that the visitor may restore."""
    organisers = filter(may_undelete, all_members_of(request))
    return list(dict.fromkeys(organiser.campaign for organiser in organisers))


def may_undelete(member: Member) -> bool:
    deleted_at = member.campaign.deleted_at
    return (
        member.is_organiser
        and deleted_at is not None
        and deleted_at > timezone.now() - GRACE_PERIOD
    )


@transaction.atomic
def undelete_campaign(organiser: Member) -> None:
    campaign = organiser.campaign
    if Campaign.objects.live().filter(name=campaign.name).exists():
        campaign.name = f"{campaign.name[:70]} (restored, no. {campaign.pk})"
    campaign.deleted_at = None
    campaign.save(update_fields=["name", "deleted_at"])
    organiser.audit("Restored the campaign")


def past_grace() -> QuerySet[Campaign]:
    # The extra hour keeps a purge clear of a last-moment undo, even if clocks differ.
    return Campaign.objects.filter(
        deleted_at__lt=timezone.now() - GRACE_PERIOD - timedelta(hours=1)
    )


def request_purges() -> None:
    pending = Job.objects.pending().filter(task=purge_campaign.name).values("subject_id")
    for campaign in past_grace().exclude(pk__in=pending):
        purge_campaign.request(campaign.pk)


@background("purge_campaign", queue="imports")
def purge_campaign(campaign_id: int) -> None:
    for campaign in past_grace().filter(pk=campaign_id):
        erase_campaign(campaign)
