"""Owners are the accounts that may create campaigns. Only the command line makes one."""

from django.contrib.auth.models import AnonymousUser, User
from django.db import transaction

from judging.accounts.credentials import OWN_LINK_LIFETIME, issue_link
from judging.accounts.members import clean_name
from judging.accounts.revocation import find_known_to, revoke
from judging.accounts.revocation_log import log_former_owner
from judging.models import Campaign, Credential, Member
from qrelay.errors import InputError

SITE_OWNER = "Site owner"


def owner_account(name: str = SITE_OWNER) -> User:
    name = clean_name(name)
    return User.objects.update_or_create(
        username=name.lower(), defaults={"first_name": name, "is_staff": True}
    )[0]


def owner_link(name: str = SITE_OWNER) -> str:
    return issue_link(owner_account(name), OWN_LINK_LIFETIME)


def may_create_campaigns(user: User | AnonymousUser) -> bool:
    return user.is_staff


def add_creator(campaign: Campaign, user: User | None = None) -> Member:
    user = user or owner_account()
    name = user.first_name or user.username
    return Member.objects.create(
        campaign=campaign, user=user, name=name, role=Member.Role.ORGANISER
    )


@transaction.atomic
def revoke_owner(name: str) -> list[Credential]:
    """End an ownership. Revoke and return every link and token that the owner may have seen."""
    owner = User.objects.filter(username=clean_name(name).lower(), is_staff=True).first()
    if owner is None:
        raise InputError(f"No owner is named {name!r}.")
    known = list(owner.credentials.unrevoked())
    for member in owner.memberships.all():
        known += find_known_to(member)
    owner.is_staff = False
    # Django ends every session of an account whose password changes.
    owner.set_unusable_password()
    owner.save()
    log_former_owner(owner)
    return revoke(known)
