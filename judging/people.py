"""Who belongs to a campaign, and in which role."""

from django.db import transaction

from judging.credentials import issue_link
from judging.models import Campaign, Member
from qrelay.errors import InputError
from qrelay.wording import name_some, shorten

LONGEST_NAME = 150


def find_campaign(name: str) -> Campaign:
    campaigns = Campaign.objects.live()
    if campaign := campaigns.filter(name=name).first():
        return campaign
    names = list(campaigns.order_by("name").values_list("name", flat=True))
    known = f"This site has: {name_some(names)}." if names else "Make one with `qrelay create`."
    raise InputError(f"No campaign is named {name!r}. {known}")


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A name has 1 to {LONGEST_NAME} characters; {shorten(name)} has not.")
    return name


def find_member(campaign: Campaign, name: str) -> Member | None:
    return campaign.members.filter(name__iexact=clean_name(name)).first()


@transaction.atomic
def admit(campaign: Campaign, name: str, is_organiser: bool = False) -> Member:
    """The member of that name, new or brought back. An organiser stays one."""
    member = find_member(campaign, name) or Member(campaign=campaign, name=clean_name(name))
    member.is_organiser |= is_organiser
    member.is_removed = False
    member.save()
    return member


def invite(campaign: Campaign, name: str, is_organiser: bool = False) -> str:
    return issue_link(admit(campaign, name, is_organiser))
