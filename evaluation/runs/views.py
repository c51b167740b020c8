from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from evaluation.pages.forms import return_to, submit_action
from evaluation.pages.rendering import render_page
from evaluation.results.dashboard import read_results_context
from evaluation.runs.detail_page import build_run_page
from evaluation.runs.forms import CutoffForm, TopUpForm
from evaluation.runs.list_page import build_runs_page
from judging.accounts.access import organiser_view
from judging.models import Member
from judging.selection.top_ups import count_requested


@require_safe
@organiser_view
def list_runs(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    forms = {
        "top_up": TopUpForm(initial={"earlier": count_requested(campaign)} | request.GET.dict()),
        "cutoff": CutoffForm({"cutoff": campaign.cutoff}),
    }
    context = read_results_context(request, campaign, build_runs_page)
    return render_page(request, campaign, "runs/list.html", context | forms)


@require_safe
@organiser_view
def show_run(request: HttpRequest, member: Member, position: int) -> HttpResponse:
    campaign = member.campaign
    run = get_object_or_404(campaign.runs, position=position)
    context = read_results_context(request, campaign, partial(build_run_page, run=run))
    return render_page(request, campaign, "runs/detail.html", context | {"run": run})


@require_POST
@organiser_view
def request_top_up(request: HttpRequest, member: Member) -> HttpResponse:
    submit_action(request, member, TopUpForm(request.POST))
    return return_to("runs", member.campaign, request.GET.dict())


@require_POST
@organiser_view
def change_cutoff(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, choices = member.campaign, request.GET.dict()
    suffix = f"@{campaign.cutoff}"
    submit_action(request, member, CutoffForm(request.POST))
    # The chosen measure's name changes with the cutoff, unless it is the campaign's own.
    if (measure := choices.get("measure", "")).endswith(suffix) and measure != campaign.measure:
        choices["measure"] = f"{measure.removesuffix(suffix)}@{campaign.cutoff}"
    return return_to("runs", campaign, choices)
