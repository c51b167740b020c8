"""Owners create campaigns. Only the command line makes one, or a way into their account."""

from datetime import timedelta

from django.contrib.auth.models import AnonymousUser, User
from django.db import transaction

from judging.credentials import issue_link
from judging.models import Campaign, Member
from judging.people import clean_name

SITE_OWNER = "Site owner"
# It is printed where a server's output may be kept.
OWNER_LINK_LIFE = timedelta(days=1)


def owner_account(name: str = SITE_OWNER) -> User:
    name = clean_name(name)
    return User.objects.update_or_create(
        username=name.lower(), defaults={"first_name": name, "is_staff": True}
    )[0]


def owner_link(name: str = SITE_OWNER) -> str:
    return issue_link(owner_account(name), OWNER_LINK_LIFE)


def may_create_campaigns(user: User | AnonymousUser) -> bool:
    return user.is_staff


def add_creator(campaign: Campaign, user: User | None = None) -> Member:
    user = user or owner_account()
    name = user.first_name or user.username
    return Member.objects.create(campaign=campaign, user=user, name=name, is_organiser=True)


@transaction.atomic
def revoke_owner(owner: User) -> None:
    owner.credentials.all().delete()  # type: ignore[attr-defined]
    owner.is_staff = False
    # Django ends every session of an account whose password changes.
    owner.set_unusable_password()
    owner.save()
