"""The pages that manage members, their links and API tokens, and the audit log."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, Max, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from judging.accounts.access import member_view, organiser_view, sign_in_member
from judging.accounts.credentials import LINK_LIFETIME, OWN_LINK_LIFETIME, issue_link, issue_token
from judging.accounts.forms import InvitationForm, TokenForm
from judging.accounts.members import (
    admit_newcomers,
    remove,
    revoke_access,
    revoke_links_made_by,
    set_role,
)
from judging.models import Credential, Member
from qrelay.errors import InputError
from qrelay.formats.writers import csv_lines

CHANGES: dict[str, tuple[Callable[[Member, Member], None], str]] = {
    "promote": (partial(set_role, role=Member.Role.ORGANISER), "is now an organiser."),
    "demote": (partial(set_role, role=Member.Role.ASSESSOR), "is now an assessor."),
    "revoke": (revoke_access, "is signed out wherever a link was used, and needs a new one."),
    "remove": (remove, "is removed. Their judgments still count."),
}


@organiser_view
@never_cache
def people(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            return show_links(request, member, admit_newcomers(member, **form.cleaned_data))
        except InputError as error:
            form.add_error("names", str(error))
    is_link = Q(credentials__kind=Credential.Kind.LINK)
    everyone = member.campaign.members.order_by("is_removed", "-role", "name").annotate(
        signed_in_at=Max("credentials__used_at", filter=is_link),
        link_expires_at=Max("credentials__expires_at", filter=is_link),
        has_made_links=Exists(Credential.objects.filter(maker=OuterRef("pk"))),
    )
    entries = member.campaign.audit_entries.order_by("-pk")[:5]
    context = {"form": form, "people": everyone, "entries": entries, "now": timezone.now()}
    return render(request, "people/people.html", context)


def show_links(request: HttpRequest, organiser: Member, people: list[Member]) -> HttpResponse:
    """Issue a new link to each person, and show the links this once."""
    links = [(person, issue_link(person, maker=organiser)) for person in people]
    if organiser in people:
        # The link that they came in by may just have been revoked.
        sign_in_member(request, organiser, organiser.credentials.latest("pk"))
    table = "".join(csv_lines([("name", "link"), *((str(name), link) for name, link in links)]))
    context = {"links": links, "table": table, "days": LINK_LIFETIME.days}
    return render(request, "people/links.html", context)


def find_person(organiser: Member, person_id: int) -> Member:
    return get_object_or_404(organiser.campaign.members.active(), pk=person_id)


@organiser_view
@require_POST
@never_cache
def new_link(request: HttpRequest, member: Member, person_id: int) -> HttpResponse:
    person = find_person(member, person_id)
    member.audit(f"Made a new link for {person}")
    return show_links(request, member, [person])


@organiser_view
@require_POST
@never_cache
def change_person(
    request: HttpRequest, member: Member, person_id: int, change: str
) -> HttpResponse:
    person = find_person(member, person_id)
    make_change, outcome = CHANGES[change]
    try:
        make_change(member, person)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("people", member.campaign_id)
    if person == member and change == "revoke":
        messages.warning(request, "Your earlier links no longer work. Keep this one.")
        return show_links(request, member, [member])
    messages.success(request, f"{person} {outcome}")
    if person == member:
        return redirect("home")
    if not person.is_organiser and (exposed := revoke_links_made_by(member, person)):
        messages.warning(request, f"The links that {person} made no longer work. Send these.")
        return show_links(request, member, exposed)
    return redirect("people", member.campaign_id)


@organiser_view
@require_safe
def audit_log(request: HttpRequest, member: Member) -> HttpResponse:
    pages = Paginator(member.campaign.audit_entries.order_by("-pk"), 100)
    return render(request, "people/log.html", {"entries": pages.get_page(request.GET.get("page"))})


@organiser_view
@never_cache
def tokens(request: HttpRequest, member: Member) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        secret = issue_token(member, **form.cleaned_data)
        member.audit(f"Made the API token “{form.cleaned_data['label']}”")
        form = TokenForm()
    listed = Credential.objects.tokens().filter(member__campaign=member.campaign)
    context = {"form": form, "secret": secret, "tokens": listed.select_related("member")}
    return render(request, "people/tokens.html", context)


@organiser_view
@require_POST
def revoke_token(request: HttpRequest, member: Member, token_id: int) -> HttpResponse:
    listed = Credential.objects.tokens().filter(member__campaign=member.campaign)
    token = get_object_or_404(listed, pk=token_id)
    token.delete()
    member.audit(f"Revoked the API token “{token.label}” of {token.member}")
    messages.success(request, "The token no longer works.")
    return redirect("tokens", member.campaign_id)


@member_view
@never_cache
def account(request: HttpRequest, member: Member) -> HttpResponse:
    link = issue_link(member, OWN_LINK_LIFETIME) if request.method == "POST" else None
    return render(request, "people/account.html", {"link": link})
