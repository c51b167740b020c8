from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from evaluation.overview.page import build_overview_page
from evaluation.pages.rendering import render_page
from evaluation.results.dashboard import read_results_context
from judging.accounts.access import organiser_view
from judging.models import Member


@require_safe
@organiser_view
def show_overview(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    context = read_results_context(request, campaign, build_overview_page)
    return render_page(request, campaign, "overview/overview.html", context)
