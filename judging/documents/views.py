"""The page on which an organiser chooses what assessors see of a document, and its images."""

from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from judging.accounts.access import member_view, members_of, organiser_view
from judging.desk.rendering import render_document
from judging.documents.forms import LayoutForm
from judging.documents.images import send_image
from judging.documents.layout import Roles, apply_layout, choose_roles, read_chosen_roles, rearrange
from judging.idempotency.middleware import idempotent
from judging.models import Campaign, Judgment, Member
from qrelay.wording import count_of

PREVIEWS = 3


@require_safe
@member_view
def image(request: HttpRequest, member: Member, digest: str) -> HttpResponse:
    def list_members() -> Iterator[Member]:
        yield member
        # An organiser who is trying an assessor's link keeps the organiser's pages.
        yield from (each for each in members_of(request) if each.campaign_id == member.campaign_id)

    return send_image(list_members(), request.GET.get("document", ""), digest)


@organiser_view
def layout(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    form = LayoutForm(campaign, request.POST or None)
    if form.is_valid():
        save_layout(request, member, form.changed_roles)
        return redirect("document-layout", campaign.pk)
    context = {
        "campaign": campaign,
        "form": form,
        "previews": render_previews(campaign, form.changed_roles),
        "is_judged": Judgment.objects.filter(topic__campaign=campaign).exists(),
        "is_applying": apply_layout.job(campaign.pk).pending().exists(),  # type: ignore[attr-defined]
    }
    return render(request, "documents/layout.html", context)


@idempotent
@organiser_view
def preview_layout(request: HttpRequest, member: Member) -> HttpResponse:
    form = LayoutForm(member.campaign, request.POST or None)
    form.is_valid()
    context = {"previews": render_previews(member.campaign, form.changed_roles)}
    return render(request, "documents/_previews.html", context)


def save_layout(request: HttpRequest, member: Member, roles: Roles) -> None:
    if not roles:
        messages.info(request, "You changed no field, so nothing was saved.")
        return
    choose_roles(member.campaign, roles)
    changes = "; ".join(f"{name}: {role}" for name, role in roles.items())
    member.audit(f"Changed how documents are shown. {changes}")
    messages.success(request, f"Changed {count_of(len(roles), 'field')}.")


def render_previews(campaign: Campaign, roles: Roles) -> dict[str, str]:
    """Render a few documents with these roles, first those that have the changed fields."""
    examples = dict(campaign.document_fields.values_list("name", "example_key"))
    first = campaign.documents.order_by("key").values_list("key", flat=True)[:PREVIEWS]
    keys = [*dict.fromkeys([*(examples[name] for name in roles), *first])][:PREVIEWS]
    documents = sorted(campaign.documents.filter(key__in=keys), key=lambda d: keys.index(d.key))
    all_roles = {**read_chosen_roles(campaign.pk), **roles}
    for document in documents:
        rearrange(document, all_roles)
    return {document.key: render_document(document) for document in documents}
