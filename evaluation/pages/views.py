from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from evaluation.caching.reports import REPORTS
from judging.accounts.access import organiser_view
from judging.models import Member


@require_safe
@organiser_view
def show_freshness(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    """Answer a page's poll, and tell it to reload if a newer snapshot exists."""
    if name not in REPORTS:
        raise Http404
    report, campaign = REPORTS[name], member.campaign
    freshness = report.check_freshness(campaign, report.read(campaign))
    shown = request.GET.get("shown", "")
    context = {"freshness": freshness, "shown": shown}
    response = render(request, "evaluation/pages/_freshness.html", context)
    if freshness.stamp != shown:
        trigger_client_event(response, "snapshot")
    return response
