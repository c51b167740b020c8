"""Who belongs to a campaign, and in which role."""

from django.db import transaction
from django.utils import timezone

from judging.accounts.credentials import issue_link
from judging.accounts.revocation import count_credentials, find_known_to, revoke
from judging.accounts.revocation_log import log_demotion
from judging.models import Campaign, Credential, Member
from qrelay.errors import InputError
from qrelay.wording import shorten

MemberRole = Member.Role

LONGEST_NAME = 150
# In the audit log, in place of an organiser.
COMMAND_LINE = "Command line"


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
def admit(campaign: Campaign, name: str, role: MemberRole = MemberRole.ASSESSOR) -> Member:
    """Add a member of that name, or restore a removed one. An organiser keeps that role."""
    member = find_member(campaign, name) or Member(campaign=campaign, name=clean_name(name))
    if not member.is_organiser:
        member.role = role
    member.is_removed = False
    member.save(update_fields=["role", "is_removed"] if member.pk else None)
    return member


def invite(campaign: Campaign, name: str, role: MemberRole = MemberRole.ASSESSOR) -> str:
    return issue_link(admit(campaign, name, role))


@transaction.atomic
def admit_newcomers(organiser: Member, names: list[str], role: MemberRole) -> list[Member]:
    """Add all these people or none. A name in use is refused, so that two never share one."""
    newcomers = []
    for name in names:
        known = find_member(organiser.campaign, name)
        if known and not known.is_removed:
            raise InputError(
                f"Nobody was invited: {known} would be here twice. "
                "Use “New link” for the same person, or another name for a namesake."
            )
        newcomers.append(admit(organiser.campaign, name, role))
        organiser.audit(f"Invited {newcomers[-1]} as {newcomers[-1].role}")
    return newcomers


def find_members_without_link(campaign: Campaign) -> list[Member]:
    """List the people who need a link to sign in, and have none that works."""
    links = Credential.objects.usable().filter(kind=Credential.Kind.LINK, member__campaign=campaign)
    invited = campaign.members.active().filter(user=None, is_simulated=False)
    return list(invited.exclude(pk__in=links.values("member")).order_by("name"))


@transaction.atomic
def set_role(organiser: Member, person: Member, role: MemberRole) -> None:
    person.role = role
    person.save(update_fields=["role"])
    if not person.is_organiser:
        log_demotion(person)
    organiser.audit(f"Made {person} an {person.role}")


@transaction.atomic
def revoke_and_audit(organiser: Member, credentials: list[Credential]) -> None:
    if revoked := revoke(credentials):
        holders = ", ".join(sorted({str(credential.member) for credential in revoked}))
        organiser.audit(f"Revoked {count_credentials(revoked)} of {holders}")


@transaction.atomic
def remove(organiser: Member, person: Member) -> None:
    """Remove a member and release their topics. Their judgments still count."""
    person.is_removed, person.role = True, MemberRole.ASSESSOR
    person.save(update_fields=["is_removed", "role"])
    log_demotion(person)
    revoke_and_audit(organiser, find_known_to(person))
    person.assignments.filter(ended_at=None).update(ended_at=timezone.now())
    organiser.audit(f"Removed {person}")


def require_another_organiser(person: Member) -> None:
    if list(person.campaign.members.filter(role=MemberRole.ORGANISER)) == [person]:
        raise InputError(f"{person} is the only organiser. Make someone else one first.")
