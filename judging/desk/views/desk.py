"""The desk's page, and the JSON requests that its scripts make."""

from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, ValidationError

from judging.accounts.access import member_view
from judging.campaigns.limits import LONGEST_TEXT
from judging.desk.forms import SubtopicForm
from judging.desk.outboxes import outbox_owner, owns_legacy_outbox
from judging.desk.protocol import (
    ClaimReply,
    ClaimRequest,
    ErrorReply,
    PageSetup,
    SubtopicsReply,
    SyncRequest,
)
from judging.desk.subtopics import add_subtopic
from judging.desk.sync import open_desk, sync_outbox
from judging.desk.views.lost_access import assessor_view
from judging.idempotency.middleware import idempotent
from judging.kinds import kind_of
from judging.models import Member
from qrelay.errors import InputError

Body = TypeVar("Body", SyncRequest, ClaimRequest)

CANNOT_JUDGE_REASONS = (
    "It is empty or broken",
    "It is in a language that I cannot read",
    "It needs knowledge that I lack",
)


@require_safe
@never_cache
@ensure_csrf_cookie
@assessor_view
def desk(request: HttpRequest, member: Member) -> HttpResponse:
    initial = open_desk(member, request.GET.get("assignment"))
    if initial.redirect:
        return redirect(initial.redirect)
    campaign, kind = member.campaign, kind_of(member.campaign)
    setup = PageSetup(
        owner=outbox_owner(member),
        sync_url=reverse("desk-sync", args=[campaign.pk]),
        claim_url=reverse("desk-claim", args=[campaign.pk]),
        topics_url=reverse("desk-topics", args=[campaign.pk]),
        csrf_cookie=settings.CSRF_COOKIE_NAME,
        grade_labels=campaign.grade_labels,
        min_grade=campaign.min_grade,
        scales=[scale.field for scale in kind.scales],
        max_text_length=LONGEST_TEXT,
        initial=initial,
    )
    context = {
        "campaign": campaign,
        "kind": kind,
        "setup": setup.model_dump(exclude_defaults=True),
        "reasons": CANNOT_JUDGE_REASONS,
    }
    return render(request, "desk/desk.html", context)


@idempotent
@require_POST
@assessor_view
def sync(request: HttpRequest, member: Member) -> HttpResponse:
    return reply_to_owner(request, member, SyncRequest, lambda body: sync_outbox(member, body))


@idempotent
@require_POST
@assessor_view
def claim_outbox(request: HttpRequest, member: Member) -> HttpResponse:
    def decide(claim: ClaimRequest) -> ClaimReply:
        return ClaimReply(is_own=owns_legacy_outbox(member, claim))

    return reply_to_owner(request, member, ClaimRequest, decide)


@require_POST
@member_view
def subtopics(request: HttpRequest, member: Member) -> HttpResponse:
    form = SubtopicForm(request.POST)
    if not form.is_valid():
        return send_json(ErrorReply(error="Describe the subtopic in one line."), status=400)
    assignment = get_object_or_404(member.assignments, pk=form.cleaned_data["assignment"])
    try:
        reply = SubtopicsReply(subtopics=add_subtopic(assignment, form.cleaned_data["text"]))
    except InputError as error:
        return send_json(ErrorReply(error=str(error)), status=400)
    return send_json(reply)


def reply_to_owner(
    request: HttpRequest, member: Member, body_type: type[Body], reply: Callable[[Body], BaseModel]
) -> HttpResponse:
    """Answer a JSON request, unless it comes from a page that somebody else opened."""
    try:
        body = body_type.model_validate_json(request.body)
    except ValidationError as error:
        return send_json(ErrorReply(error=error.errors()[0]["msg"]), status=400)
    if body.owner != outbox_owner(member):
        return send_json(ErrorReply(error="Somebody else is signed in."), status=403)
    return send_json(reply(body))


def send_json(reply: BaseModel, status: int = 200) -> HttpResponse:
    """Serialise a reply without its empty fields, since every sync repeats all of the answers."""
    content = reply.model_dump_json(exclude_defaults=True)
    return HttpResponse(content, content_type="application/json", status=status)
