"""Telling an assessor that they were removed or their campaign deleted, which no sign-in mends."""

from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render

from judging.accounts.access import View, member_view, refuse_stranger
from judging.desk.protocol import LostAccess
from judging.models import Member

REMOVED = LostAccess(
    heading="You were removed from this campaign",
    advice="An organiser ended your access. If you did not expect that, ask them.",
)
DELETED = LostAccess(
    heading="This campaign was deleted",
    advice="There is nothing more to judge. If you did not expect that, ask its organiser.",
)


def assessor_view(view: View) -> View:
    """Like `member_view`, but tell those who have used the desk why they no longer can."""

    @wraps(view)
    def remembering(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponseBase:
        response = view(request, member, **arguments)
        # Once their access ends, `member_view` no longer tells who was signed in.
        key = session_key(member.campaign_id)
        if request.session.get(key) != member.pk:
            request.session[key] = member.pk
        return response

    return member_view(remembering, refuse=explain_refusal)


def explain_refusal(request: HttpRequest, campaign_id: int) -> HttpResponseBase:
    lost = find_lost_access(request, campaign_id)
    if lost is None:
        return refuse_stranger(request, campaign_id)
    if request.content_type == "application/json":
        return JsonResponse({"lost_access": lost.model_dump()}, status=403)
    return render(request, "desk/lost_access.html", lost.model_dump(), status=403)


def find_lost_access(request: HttpRequest, campaign_id: int) -> LostAccess | None:
    member_id = request.session.get(session_key(campaign_id))
    if member_id is None:
        return None
    member = Member.objects.filter(pk=member_id, campaign__deleted_at=None).first()
    if member is None:
        return DELETED
    return REMOVED if member.is_removed else None


def session_key(campaign_id: int) -> str:
    return f"desk-member-{campaign_id}"
