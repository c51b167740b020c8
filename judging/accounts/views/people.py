"""The pages that manage members and their links, and the audit log."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from judging.accounts.access import (
    acting_as,
    keep_only_link,
    member_view,
    organiser_view,
    start_page,
)
from judging.accounts.confirmation import ask_to_confirm
from judging.accounts.credentials import LINK_LIFETIME, OWN_LINK_LIFETIME, issue_link
from judging.accounts.forms import InvitationForm
from judging.accounts.member_changes import MEMBER_CHANGES, MemberChange
from judging.accounts.members import admit_newcomers, find_members_without_link
from judging.models import Credential, Member
from qrelay.errors import InputError
from qrelay.formats.writers import csv_lines
from qrelay.wording import name_some


@organiser_view
@never_cache
def people(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            with acting_as(member):
                return show_links(request, member, admit_newcomers(member, **form.cleaned_data))
        except InputError as error:
            form.add_error("names", str(error))
    is_unrevoked = Q(credentials__revoked_at=None)
    is_link = is_unrevoked & Q(credentials__kind=Credential.Kind.LINK)
    everyone = member.campaign.members.select_related("user").annotate(
        signed_in_at=Max("credentials__used_at", filter=is_link),
        link_expires_at=Max("credentials__expires_at", filter=is_link),
        credential_count=Count("credentials", filter=is_unrevoked),
    )
    context = {
        "form": form,
        "people": everyone.order_by("is_removed", "-role", "name"),
        "without_link_count": len(find_members_without_link(member.campaign)),
        "entries": member.campaign.audit_entries.order_by("-pk")[:5],
        "now": timezone.now(),
    }
    return render(request, "people/people.html", context)


def show_links(request: HttpRequest, organiser: Member, people: list[Member]) -> HttpResponse:
    """Issue a new link to each person, and show the links this once."""
    links = [(person, issue_link(person, maker=organiser)) for person in people]
    if organiser in people and organiser.signed_in_with:
        # The link that they came in by may just have been revoked.
        keep_only_link(request, organiser.campaign_id, organiser.credentials.latest("pk"))
    table = "".join(csv_lines([("name", "link"), *((str(name), link) for name, link in links)]))
    context = {"links": links, "table": table, "days": LINK_LIFETIME.days}
    return render(request, "people/links.html", context)


@organiser_view
@require_POST
@never_cache
def make_missing_links(request: HttpRequest, member: Member) -> HttpResponse:
    with acting_as(member):
        if people := find_members_without_link(member.campaign):
            member.audit(f"Made new links for {name_some([*map(str, people)], len(people))}")
            return show_links(request, member, people)
    messages.info(request, "Everyone has a link, so none was made.")
    return redirect("people", member.campaign_id)


@organiser_view
@never_cache
def change_person(request: HttpRequest, member: Member, person_id: int, name: str) -> HttpResponse:
    """Ask whether to make a change or, on a POST, make it."""
    back = reverse("people", args=[member.campaign_id])
    try:
        with acting_as(member):
            person = get_object_or_404(member.campaign.members, pk=person_id)
            change = MEMBER_CHANGES[name](member, person)
            change.check()
            if request.method == "POST":
                return make_change(request, change)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(back)
    if not change.question:
        return redirect(back)
    question = change.question.format(person)
    return ask_to_confirm(request, question, change.describe_consequences(), change.button, back)


def make_change(request: HttpRequest, change: MemberChange) -> HttpResponse:
    revoked, demoted = change.make()
    if outcome := change.describe_outcome(revoked, demoted):
        messages.success(request, outcome)
    if recipients := change.find_link_recipients(revoked):
        if revoked:
            messages.warning(request, "The links below replace revoked ones.")
        return show_links(request, change.organiser, recipients)
    if change.person == change.organiser and not change.person.is_organiser:
        return redirect("home")
    return redirect("people", change.person.campaign_id)


@organiser_view
@require_safe
def audit_log(request: HttpRequest, member: Member) -> HttpResponse:
    pages = Paginator(member.campaign.audit_entries.order_by("-pk"), 100)
    return render(request, "people/log.html", {"entries": pages.get_page(request.GET.get("page"))})


@member_view
@never_cache
def account(request: HttpRequest, member: Member) -> HttpResponse:
    link = None
    if request.method == "POST":
        with acting_as(member):
            link = issue_link(member, OWN_LINK_LIFETIME, maker=member)
    return render(request, "people/account.html", {"link": link})


@organiser_view
@require_POST
def leave_assessor_link(request: HttpRequest, member: Member) -> HttpResponse:
    """Sign out of an assessor's link that the organiser tried in this browser."""
    keep_only_link(request, member.campaign_id, member.signed_in_with)
    return redirect(start_page(member))
