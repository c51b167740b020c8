from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from evaluation.pages.rendering import render_page
from evaluation.reliability.page import build_reliability_page
from evaluation.reliability.planning_page import build_planning_page
from evaluation.results.dashboard import read_results_context
from judging.accounts.access import organiser_view
from judging.models import Member


@require_safe
@organiser_view
def show_reliability(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    context = read_results_context(request, campaign, build_reliability_page)
    return render_page(request, campaign, "reliability/reliability.html", context)


@require_safe
@organiser_view
def show_planning(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    context = read_results_context(request, campaign, build_planning_page)
    return render_page(request, campaign, "reliability/planning.html", context)
