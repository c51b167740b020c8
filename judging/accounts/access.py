"""Who may open which pages.

A sign-in link authenticates one member of one campaign, never an account, so whoever holds it
reaches nothing else. A browser keeps one link for each campaign. An organiser who opens an
assessor's link judges as that assessor, and keeps the organiser's pages.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from judging.accounts.owners import may_create_campaigns
from judging.database.compiled import compiled_query
from judging.models import Campaign, Credential, Member

View = Callable[..., HttpResponseBase]

JUDGING_ROLES = (Member.Role.ASSESSOR, Member.Role.ORGANISER)
# Keys of the session, each for a dictionary from a campaign's id to a link's prefix: the link
# opened last, and the organiser's link that an assessor's replaced.
LINKS, ORGANISER_LINKS = "links", "organiser_links"


def active_members() -> QuerySet[Member]:
    return Member.objects.active().select_related("campaign")


def members_of_account(user: User | AnonymousUser) -> QuerySet[Member]:
    if not isinstance(user, User):
        return Member.objects.none()
    # Only single sign-on sets an account's address, once the provider has verified it.
    invited = Q(name__iexact=user.email) if user.email else Q()
    return active_members().filter(Q(user=user) | invited)


def link_prefixes(request: HttpRequest) -> list[str]:
    return [
        prefix
        for key in (LINKS, ORGANISER_LINKS)
        for prefix in request.session.get(key, {}).values()
    ]


def was_removed(request: HttpRequest) -> bool:
    """Say whether this browser signed in with the link of somebody who has since been removed."""
    links = Credential.objects.filter(prefix__in=link_prefixes(request))
    return links.filter(member__is_removed=True).exists()


@compiled_query
def read_links(*prefixes: str) -> QuerySet[Credential]:
    links = Credential.objects.unrevoked().filter(prefix__in=prefixes, member__is_removed=False)
    return links.select_related("member__campaign")


def members_of_links(request: HttpRequest) -> Iterator[Member]:
    if not (prefixes := link_prefixes(request)):
        return
    by_prefix = {link.prefix: link for link in read_links(*prefixes)}
    for link in filter(None, map(by_prefix.get, prefixes)):
        if link.member:
            link.member.signed_in_with = link
            yield link.member


def all_members_of(request: HttpRequest) -> list[Member]:
    """List those whom the visitor may act as, even in deleted campaigns, by precedence."""
    of_account = members_of_account(request.user) if request.user.is_authenticated else ()
    return list(dict.fromkeys([*members_of_links(request), *of_account]))


def members_of(request: HttpRequest) -> list[Member]:
    """List those whom the visitor may act as, in the campaigns that are not deleted."""
    return [member for member in all_members_of(request) if member.campaign.deleted_at is None]


def set_link(request: HttpRequest, key: str, campaign_id: int, link: Credential | None) -> None:
    links = dict(request.session.get(key, {}))
    links.pop(str(campaign_id), None)
    request.session[key] = links | {str(campaign_id): link.prefix} if link else links


def sign_in_member(request: HttpRequest, member: Member, link: Credential) -> None:
    request.session.cycle_key()
    organiser_links = (
        each.signed_in_with
        for each in members_of_links(request)
        if each.campaign_id == member.campaign_id and each.is_organiser
    )
    kept = None if member.is_organiser else next(organiser_links, None)
    set_link(request, ORGANISER_LINKS, member.campaign_id, kept)
    set_link(request, LINKS, member.campaign_id, link)


def keep_only_link(request: HttpRequest, campaign_id: int, link: Credential | None) -> None:
    """Replace the browser's links to a campaign by this one. Given none, its account counts."""
    set_link(request, ORGANISER_LINKS, campaign_id, None)
    set_link(request, LINKS, campaign_id, link)


def sign_in_account(request: HttpRequest, user: User) -> None:
    login(request, user)
    for member in members_of_account(user):
        keep_only_link(request, member.campaign_id, None)


def start_page(member: Member) -> str:
    """Return the URL of the page that a member sees after signing in."""
    if member.campaign.deleted_at:
        return reverse("home")
    is_draft = member.campaign.status == Campaign.Status.DRAFT
    page = "desk" if not member.is_organiser else "files" if is_draft else "dashboard"
    return reverse(page, args=[member.campaign_id])


def is_signed_in(request: HttpRequest) -> bool:
    return request.user.is_authenticated or bool(all_members_of(request))


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(status=401, headers={"HX-Redirect": reverse("sign-in")})
    return redirect("sign-in")


def signed_in_view(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return view(request, **arguments) if is_signed_in(request) else ask_to_sign_in(request)

    return checked


def owner_view(view: View) -> View:
    @signed_in_view
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not may_create_campaigns(request.user):
            raise PermissionDenied
        return view(request, **arguments)

    return checked


def refuse_stranger(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Answer a visitor who may not open a campaign's page: with a 404, once they are signed in."""
    if is_signed_in(request):
        raise Http404
    return ask_to_sign_in(request)


def member_view(
    view: View, roles: Collection[Member.Role] = JUDGING_ROLES, refuse: View = refuse_stranger
) -> View:
    """Pass the caller's member in place of `campaign_id`, or `refuse` one without the role."""

    @wraps(view)
    def checked(request: HttpRequest, campaign_id: int, **arguments: Any) -> HttpResponseBase:
        members = [member for member in members_of(request) if member.campaign_id == campaign_id]
        for member in members:
            if member.role in roles:
                # For the page frame.
                request.member, request.desk_member = member, members[0]  # type: ignore[attr-defined]
                return view(request, member, **arguments)
        return refuse(request, campaign_id)

    return checked


def organiser_view(view: View) -> View:
    return member_view(view, [Member.Role.ORGANISER])


@contextmanager
def acting_as(member: Member) -> Iterator[None]:
    """Open a transaction in which nobody else grants or withdraws access to the campaign.

    Otherwise a link made during its maker's removal would escape the revocation.
    """
    with transaction.atomic():
        everyone = member.campaign.members.order_by("pk").select_for_update(no_key=True)
        roles = dict(everyone.filter(is_removed=False).values_list("pk", "role"))
        link = member.signed_in_with
        is_revoked = link and not Credential.objects.unrevoked().filter(pk=link.pk).exists()
        if is_revoked or roles.get(member.pk) != member.role:
            raise PermissionDenied
        yield
