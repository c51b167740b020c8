from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.exhibits import render_exhibits
from evaluation.quality import exhibits
from evaluation.quality.report import Quality
from evaluation.snapshots import QUALITY
from judging.accounts.access import organiser_view
from judging.corrections.cannot_judge import cannot_judge_answers, return_to_pool
from judging.corrections.exclusion import set_excluded
from judging.models import Campaign, Member
from qrelay.wording import count_of


@organiser_view
def quality(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    reading = QUALITY.read(campaign)
    members = campaign.members.order_by("name").in_bulk()
    context = {
        "campaign": campaign,
        "counted": [each for each in members.values() if not each.is_excluded],
        "set_aside": [each for each in members.values() if each.is_excluded],
        "freshness": QUALITY.freshness(campaign, reading),
    }
    if reading:
        context |= exhibit(campaign, reading.content, members)
    return render_exhibits(request, "reports/quality.html", context)


def exhibit(campaign: Campaign, quality: Quality, members: dict[int, Member]) -> dict[str, object]:
    flagged = [members[work.assessor_id] for work in quality.assessors if work.flags]
    context = {
        "quality": quality,
        "flagged": [each.name for each in flagged if not each.is_excluded],
        "assessors": exhibits.assessors_table(quality, members),
        "agreement": exhibits.agreement_table(quality, members),
        "confusion": exhibits.confusion_table(quality, campaign),
    }
    if quality.sensitivity:
        context["rankings"] = exhibits.rankings_table(quality.sensitivity)
        context["chart"] = exhibits.rankings_chart(quality.sensitivity)
    return context


@organiser_view
@require_POST
def set_aside(request: HttpRequest, member: Member, is_excluded: bool) -> HttpResponse:
    choice = forms.ModelChoiceField(member.campaign.members.all())
    try:
        assessor = choice.clean(request.POST.get("assessor"))
    except forms.ValidationError:
        messages.error(request, "Choose one of the campaign’s assessors.")
    else:
        set_excluded(member, assessor, is_excluded)
        outcome = "are set aside" if is_excluded else "count again"
        messages.success(request, f"The judgments of {assessor} {outcome}.")
    return redirect("quality", member.campaign_id)


@organiser_view
def cannot_judge(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    refusals = cannot_judge_answers(campaign)
    if request.method == "POST":
        asked = set(request.POST.getlist("refusal"))
        if chosen := [refusal for refusal in refusals if str(refusal.pk) in asked]:
            return_to_pool(member, chosen)
            messages.success(request, f"Returned {count_of(len(chosen), 'document')} to the pool.")
        return redirect("cannot-judge", campaign.pk)
    context = {"campaign": campaign, "table": exhibits.refusals_table(campaign, refusals)}
    return render_exhibits(request, "reports/cannot_judge.html", context)
