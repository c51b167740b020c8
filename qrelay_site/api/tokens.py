"""Authorise API calls by their token, before the request's body is read."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import resolve
from ninja.errors import HttpError
from ninja.security import HttpBearer

from judging.accounts.access import active_members, members_of_account
from judging.accounts.credentials import record_use, verify
from judging.accounts.owners import may_create_campaigns
from judging.models import Credential, Member


class ApiRequest(HttpRequest):
    """A request whose `auth` is what the operation's check returned."""

    auth: Any


class Token(HttpBearer):
    def __init__(self, check: Callable[[HttpRequest, Credential], object]) -> None:
        super().__init__()
        self.check = check

    def authenticate(self, request: HttpRequest, secret: str) -> object:
        token = verify(Credential.Kind.TOKEN, secret.strip())
        record_use(token)
        return self.check(request, token)


def members_of_token(token: Credential) -> QuerySet[Member]:
    own = active_members().filter(pk=token.member_id or 0)
    members = members_of_account(token.owner) if token.owner else own
    return members.filter(campaign__deleted_at=None)


def any_member(request: HttpRequest, token: Credential) -> Member:
    campaign_id = resolve(request.path_info).kwargs["campaign_id"]
    if member := members_of_token(token).filter(campaign_id=campaign_id).first():
        return member
    raise Http404


def person(request: HttpRequest, token: Credential) -> Member:
    member = any_member(request, token)
    if token.is_machine_judge:
        raise HttpError(403, "A machine judge's token reads documents and gives machine labels.")
    return member


def organiser(request: HttpRequest, token: Credential) -> Member:
    return require_organiser(person(request, token))


def labeller(request: HttpRequest, token: Credential) -> Member:
    return require_organiser(any_member(request, token))


def require_organiser(member: Member) -> Member:
    if not member.is_organiser:
        raise HttpError(403, "This needs an organiser's token.")
    return member


def owner(request: HttpRequest, token: Credential) -> object:
    if token.owner is None or not may_create_campaigns(token.owner):
        raise HttpError(403, "This needs an owner's token, from `qrelay token --owner`.")
    return token.owner


ANYONE = Token(lambda request, token: token)
MEMBER = Token(any_member)
PERSON = Token(person)
LABELLER = Token(labeller)
ORGANISER = Token(organiser)
OWNER = Token(owner)
