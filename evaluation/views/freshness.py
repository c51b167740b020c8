from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from evaluation.snapshots import SECTIONS
from judging.accounts.access import organiser_view
from judging.models import Member


@require_safe
@organiser_view
def freshness(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    """Pages ask for this every few seconds, and fetch themselves only if it says that they aged."""
    section = next((section for section in SECTIONS if section.name == name), None)
    if section is None:
        raise Http404
    now = section.freshness(member.campaign, section.read(member.campaign))
    shown = request.GET.get("shown", "")
    response = render(request, "dashboard/_freshness.html", {"freshness": now, "shown": shown})
    if now.stamp != shown:
        trigger_client_event(response, "snapshot")
    return response
