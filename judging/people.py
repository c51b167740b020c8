"""Who belongs to a campaign, and in which role."""

from django.db import transaction
from django.utils import timezone

from judging.credentials import issue_link
from judging.models import Campaign, Member
from qrelay.errors import InputError
from qrelay.wording import name_some, shorten

LONGEST_NAME = 150
# In the log of actions, in place of an organiser.
COMMAND_LINE = "Command line"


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
        raise InputError(
            f"A name has 1 to {LONGEST_NAME} characters; {shorten(name)!r} has {len(name)}."
        )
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


@transaction.atomic
def admit_newcomers(organiser: Member, names: list[str], is_organiser: bool) -> list[Member]:
    """A name in use is refused, so that two people never become one assessor by accident."""
    newcomers = []
    for name in names:
        known = find_member(organiser.campaign, name)
        if known and not known.is_removed:
            raise InputError(
                f"Nobody was invited: {known} would be here twice. "
                "Use “New link” for the same person, or another name for a namesake."
            )
        newcomers.append(admit(organiser.campaign, name, is_organiser))
        organiser.log(f"Invited {newcomers[-1]} as {newcomers[-1].role}")
    return newcomers


@transaction.atomic
def set_role(organiser: Member, person: Member, is_organiser: bool) -> None:
    if not is_organiser:
        require_another_organiser(person)
    person.is_organiser = is_organiser
    person.save(update_fields=["is_organiser"])
    organiser.log(f"Made {person} an {person.role}")


@transaction.atomic
def revoke_access(organiser: Member, person: Member) -> None:
    """Tokens go too, since whoever had a link could have made one."""
    person.credentials.all().delete()
    organiser.log(f"Revoked the links and tokens of {person}")


@transaction.atomic
def remove(organiser: Member, person: Member) -> None:
    require_another_organiser(person)
    person.is_removed, person.is_organiser = True, False
    person.save(update_fields=["is_removed", "is_organiser"])
    person.credentials.all().delete()
    person.assignments.filter(ended_at=None).update(ended_at=timezone.now())
    person.campaign.touch()
    organiser.log(f"Removed {person}")


@transaction.atomic
def revoke_links_made_by(organiser: Member, former: Member) -> list[Member]:
    """A former organiser may have kept the links that they made. Returns who needs a new one."""
    holders = organiser.campaign.members.filter(credentials__maker=former).exclude(pk=former.pk)
    exposed = list(holders.distinct().order_by("name"))
    for person in exposed:
        revoke_access(organiser, person)
    return exposed


def require_another_organiser(person: Member) -> None:
    # The lock stops two organisers from removing each other at the same moment.
    organisers = person.campaign.members.filter(is_organiser=True).order_by("pk")
    if list(organisers.select_for_update(no_key=True)) == [person]:
        raise InputError(f"{person} is the only organiser. Make someone else one first.")
