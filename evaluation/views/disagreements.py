"""The queue in which an organiser settles what two assessors graded differently."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from evaluation.exhibits import render_exhibits
from evaluation.forms import RulingForm
from evaluation.quality import exhibits
from evaluation.quality.opinions import next_disagreement, read_opinions
from evaluation.snapshots import QUALITY
from judging.accounts.access import organiser_view
from judging.corrections.adjudication import adjudicate
from judging.desk.rendering import render_document
from judging.log.current import Role
from judging.models import Campaign, Member


@organiser_view
def disagreements(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    reading = QUALITY.read(campaign)
    context = {"campaign": campaign, "freshness": QUALITY.freshness(campaign, reading)}
    if reading:
        context["quality"] = reading.content
        context["disputes"] = exhibits.disputes_table(reading.content, campaign)
        context["rulings"] = exhibits.rulings_table(campaign)
    return render_exhibits(request, "reports/disagreements.html", context)


@organiser_view
def next_in_queue(request: HttpRequest, member: Member, topic_id: int) -> HttpResponse:
    """From that topic on, past `?document`. With `?splits`, only disagreements on relevance."""
    return go_on(request, member.campaign, topic_id)


def go_on(request: HttpRequest, campaign: Campaign, topic_id: int) -> HttpResponse:
    only_splits = "splits" in request.GET
    reading = QUALITY.read(campaign)
    disputes = reading.content.disputes if reading else []
    pair = next_disagreement(
        [dispute.topic_id for dispute in disputes if dispute.splits or not only_splits],
        after=(topic_id, request.GET.get("document", "")),
        min_grade=campaign.min_grade if only_splits else None,
    )
    if pair is None:
        messages.info(request, "That is the end of the queue.")
        return redirect("disagreements", campaign.pk)
    query = {"splits": "1"} if only_splits else {}
    return redirect(exhibits.settling_page(campaign, pair.first, **query))


@organiser_view
def settle(request: HttpRequest, member: Member, topic_id: int) -> HttpResponse:
    campaign = member.campaign
    topic = get_object_or_404(campaign.topics, pk=topic_id)
    key = request.GET.get("document", "")
    opinions = read_opinions(topic, key)
    if not opinions:
        raise Http404
    ruling = next(
        (vars(opinion) for opinion in opinions if opinion.role == Role.ADJUDICATION), None
    )
    is_refused = all(opinion.grade is None for opinion in opinions)
    form = RulingForm(topic, request.POST or None, ruling)
    if form.is_valid():
        adjudicate(member, topic, key, **form.cleaned_data)
        if is_refused:
            return redirect("cannot-judge", campaign.pk)
        return go_on(request, campaign, topic_id)
    document = campaign.documents.get(key=key)
    context = {
        "campaign": campaign,
        "topic": topic,
        "document": document,
        "safe_text": render_document(document),
        "opinions": [(opinion, exhibits.word_verdict(opinion, topic)) for opinion in opinions],
        "is_refused": is_refused,
        "form": form,
    }
    return render(request, "reports/settle.html", context)
