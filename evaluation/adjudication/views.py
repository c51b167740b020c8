"""The pages on which an organiser adjudicates disagreements and "cannot judge" answers."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from evaluation.adjudication.forms import AdjudicationForm
from evaluation.adjudication.page import (
    build_disagreements_page,
    describe_answer,
    link_adjudication,
    tabulate_cannot_judge,
)
from evaluation.adjudication.queue import find_next_disagreement, read_opinions
from evaluation.pages.rendering import read_report_context, render_page
from evaluation.quality.report import QUALITY
from judging.accounts.access import organiser_view
from judging.corrections.adjudication import adjudicate
from judging.corrections.cannot_judge import cannot_judge_answers, return_to_pool
from judging.desk.rendering import render_document
from judging.log.current import JudgmentRole
from judging.models import Campaign, Member
from qrelay.wording import count_of


@organiser_view
def list_disagreements(request: HttpRequest, member: Member) -> HttpResponse:
    context = read_report_context(QUALITY, member.campaign, build_disagreements_page)
    return render_page(request, member.campaign, "adjudication/disagreements.html", context)


@organiser_view
def open_next_disagreement(request: HttpRequest, member: Member, topic_id: int) -> HttpResponse:
    """Redirect to the next disagreement after this topic's `?document`.

    With `?on_relevance`, skip those where both assessors agree on binary relevance.
    """
    return redirect_to_next(request, member.campaign, topic_id)


def redirect_to_next(request: HttpRequest, campaign: Campaign, topic_id: int) -> HttpResponse:
    only_on_relevance = "on_relevance" in request.GET
    cached = QUALITY.read(campaign)
    disagreements = cached.content.disagreements if cached else []
    pair = find_next_disagreement(
        [
            disagreement.topic_id
            for disagreement in disagreements
            if disagreement.on_relevance or not only_on_relevance
        ],
        after=(topic_id, request.GET.get("document", "")),
        min_grade=campaign.min_grade if only_on_relevance else None,
    )
    if pair is None:
        messages.info(request, "That is the end of the queue.")
        return redirect("disagreements", campaign.pk)
    query = {"on_relevance": "1"} if only_on_relevance else {}
    return redirect(link_adjudication(campaign, pair.first, **query))


@organiser_view
def adjudicate_document(request: HttpRequest, member: Member, topic_id: int) -> HttpResponse:
    campaign = member.campaign
    topic = get_object_or_404(campaign.topics, pk=topic_id)
    key = request.GET.get("document", "")
    opinions = read_opinions(topic, key)
    if not opinions:
        raise Http404
    adjudication = next(
        (vars(opinion) for opinion in opinions if opinion.role == JudgmentRole.ADJUDICATION), None
    )
    is_ungraded = all(opinion.grade is None for opinion in opinions)
    form = AdjudicationForm(topic, request.POST or None, adjudication)
    if form.is_valid():
        adjudicate(member, topic, key, **form.cleaned_data)
        if is_ungraded:
            return redirect("cannot-judge", campaign.pk)
        return redirect_to_next(request, campaign, topic_id)
    document = campaign.documents.get(key=key)
    context = {
        "topic": topic,
        "document": document,
        "safe_text": render_document(document),
        "opinions": [(opinion, describe_answer(opinion, topic)) for opinion in opinions],
        "is_ungraded": is_ungraded,
        "form": form,
    }
    return render_page(request, campaign, "adjudication/adjudicate.html", context)


@organiser_view
def list_cannot_judge(request: HttpRequest, member: Member) -> HttpResponse:
    """List the documents that could not be judged, or return the posted ones to the pool."""
    campaign = member.campaign
    answers = cannot_judge_answers(campaign)
    if request.method == "POST":
        asked = set(request.POST.getlist("answer"))
        if chosen := [answer for answer in answers if str(answer.pk) in asked]:
            return_to_pool(member, chosen)
            messages.success(request, f"Returned {count_of(len(chosen), 'document')} to the pool.")
        elif asked:
            messages.warning(
                request, "Nothing was returned: that has since been graded or returned already."
            )
        return redirect("cannot-judge", campaign.pk)
    context = {"table": tabulate_cannot_judge(campaign, answers)}
    return render_page(request, campaign, "adjudication/cannot_judge.html", context)
