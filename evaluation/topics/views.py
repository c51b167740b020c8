from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from evaluation.pages.forms import return_to, submit_action
from evaluation.pages.rendering import render_page
from evaluation.results.dashboard import read_results_context
from evaluation.topics.detail_page import build_topic_page
from evaluation.topics.forms import SelectionForm
from evaluation.topics.list_page import build_topics_page
from judging.accounts.access import organiser_view
from judging.models import Member


@require_safe
@organiser_view
def list_topics(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    context = read_results_context(request, campaign, build_topics_page)
    return render_page(
        request, campaign, "topics/list.html", context | {"selection": SelectionForm()}
    )


@require_safe
@organiser_view
def show_topic(request: HttpRequest, member: Member, topic_id: int) -> HttpResponse:
    campaign = member.campaign
    topic = get_object_or_404(campaign.topics, pk=topic_id)
    context = read_results_context(request, campaign, partial(build_topic_page, topic=topic))
    return render_page(request, campaign, "topics/detail.html", context | {"topic": topic})


@require_POST
@organiser_view
def change_selection(request: HttpRequest, member: Member) -> HttpResponse:
    submit_action(request, member, SelectionForm(request.POST))
    return return_to("topics", member.campaign, request.GET.dict())
