"""The actions that delete and restore a campaign."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from judging.accounts.access import all_members_of, organiser_view, signed_in_view
from judging.deletion.lifecycle import (
    GRACE_PERIOD,
    delete_campaign,
    may_undelete,
    undelete_campaign,
)
from judging.models import Member
from qrelay.errors import InputError


@organiser_view
@require_POST
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        delete_campaign(member, request.POST.get("name", ""))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("settings", member.campaign_id)
    messages.success(
        request, f"{member.campaign} is deleted. You have {GRACE_PERIOD.days} days to undo it."
    )
    return redirect("home")


@signed_in_view
@require_POST
def undelete(request: HttpRequest, campaign_id: int) -> HttpResponse:
    for member in all_members_of(request):
        if member.campaign_id != campaign_id or not member.is_organiser:
            continue
        if may_undelete(member):
            undelete_campaign(member)
            messages.success(request, f"{member.campaign} is back.")
            return redirect("home")
        if member.campaign.deleted_at is None:
            messages.info(request, f"{member.campaign} had already been restored.")
            return redirect("home")
    raise Http404
