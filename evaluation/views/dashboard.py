"""The pages that read the estimates' snapshot."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from evaluation.exhibits import render_exhibits
from evaluation.pages.dashboard import Dashboard
from evaluation.pages.overview import overview_page
from evaluation.pages.planning import planning_page
from evaluation.pages.reliability import reliability_page
from evaluation.pages.run import run_page
from evaluation.pages.runs import runs_page
from evaluation.pages.topic import topic_page
from evaluation.pages.topics import topics_page
from evaluation.snapshots import ESTIMATES
from evaluation.steering import CutoffForm, SelectionForm, TopUpForm
from judging.accounts.access import organiser_view
from judging.models import Campaign, Member


@require_safe
@organiser_view
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member.campaign, "overview", overview_page)


@require_safe
@organiser_view
def runs(request: HttpRequest, member: Member) -> HttpResponse:
    forms = {"top_up": TopUpForm(), "cutoff": CutoffForm({"cutoff": member.campaign.cutoff})}
    return show(request, member.campaign, "runs", runs_page, **forms)


@require_safe
@organiser_view
def run(request: HttpRequest, member: Member, position: int) -> HttpResponse:
    run = get_object_or_404(member.campaign.runs, position=position)
    return show(request, member.campaign, "run", partial(run_page, position=position), run=run)


@require_safe
@organiser_view
def topics(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member.campaign, "topics", topics_page, selection=SelectionForm())


@require_safe
@organiser_view
def topic(request: HttpRequest, member: Member, topic_id: int) -> HttpResponse:
    topic = get_object_or_404(member.campaign.topics, pk=topic_id)
    return show(request, member.campaign, "topic", partial(topic_page, topic=topic), topic=topic)


@require_safe
@organiser_view
def reliability(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member.campaign, "reliability", reliability_page)


@require_safe
@organiser_view
def planning(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, member.campaign, "planning", planning_page)


def show(
    request: HttpRequest,
    campaign: Campaign,
    name: str,
    page: Callable[[Dashboard], dict[str, object]],
    **context: object,
) -> HttpResponse:
    if campaign.status == Campaign.Status.DRAFT:
        return redirect("files", campaign.pk)
    reading = ESTIMATES.read(campaign)
    context |= {"campaign": campaign, "freshness": ESTIMATES.freshness(campaign, reading)}
    if reading:
        dashboard = Dashboard(campaign, reading, request.GET)
        context |= {"dashboard": dashboard, "findings": dashboard.findings, **page(dashboard)}
    return render_exhibits(request, f"dashboard/{name}.html", context)
