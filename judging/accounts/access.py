"""Who may open which pages.

A sign-in link authenticates one member of one campaign, never an account, so whoever holds it
reaches nothing else. A browser keeps one link for each campaign.
"""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from judging.accounts.owners import may_create_campaigns
from judging.models import Campaign, Credential, Member

View = Callable[..., HttpResponseBase]

JUDGING_ROLES = (Member.Role.ASSESSOR, Member.Role.ORGANISER)


def active_members() -> QuerySet[Member]:
    return Member.objects.active().select_related("campaign")


def members_of_account(user: User | AnonymousUser) -> QuerySet[Member]:
    if not isinstance(user, User):
        return Member.objects.none()
    # Only single sign-on sets an account's address, once the provider has verified it.
    invited = Q(name__iexact=user.email) if user.email else Q()
    return active_members().filter(Q(user=user) | invited)


def all_members_of(request: HttpRequest) -> list[Member]:
    """List the visitor's member in each campaign, deleted or not. A link overrides an account."""
    links = request.session.get("links", {}).values()
    linked = active_members().filter(credentials__prefix__in=list(links))
    members = [*members_of_account(request.user), *linked]
    return list({member.campaign_id: member for member in members}.values())


def members_of(request: HttpRequest) -> list[Member]:
    """List the visitor's member in each campaign that is not deleted."""
    return [member for member in all_members_of(request) if member.campaign.deleted_at is None]


def sign_in_member(request: HttpRequest, member: Member, link: Credential) -> None:
    request.session.cycle_key()
    links = request.session.get("links", {})
    request.session["links"] = links | {str(member.campaign_id): link.prefix}


def sign_in_account(request: HttpRequest, user: User) -> None:
    login(request, user)
    own = {str(member.campaign_id) for member in members_of_account(user)}
    links = request.session.get("links", {})
    request.session["links"] = {key: link for key, link in links.items() if key not in own}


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


def member_view(view: View, roles: Collection[Member.Role] = JUDGING_ROLES) -> View:
    """Pass the caller's member in place of `campaign_id`. Callers without the role get a 404."""

    @wraps(view)
    def checked(request: HttpRequest, campaign_id: int, **arguments: Any) -> HttpResponseBase:
        for member in members_of(request):
            if member.campaign_id == campaign_id and member.role in roles:
                # For the page frame.
                request.member = member  # type: ignore[attr-defined]
                return view(request, member, **arguments)
        if is_signed_in(request):
            raise Http404
        return ask_to_sign_in(request)

    return checked


def organiser_view(view: View) -> View:
    return member_view(view, [Member.Role.ORGANISER])
