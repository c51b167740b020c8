from itertools import groupby
from operator import attrgetter

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from evaluation.pages.rendering import read_report_context, render_page
from evaluation.quality.page import build_quality_page
from evaluation.quality.report import QUALITY
from judging.accounts.access import organiser_view
from judging.accounts.confirmation import ask_to_confirm
from judging.corrections.exclusion import set_excluded
from judging.log.current import CurrentJudgments, JudgmentRole, LogEntry
from judging.models import Member
from qrelay.wording import count_of


@organiser_view
def show_quality(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    members = campaign.members.order_by("name")
    context = read_report_context(QUALITY, campaign, build_quality_page)
    context["included"] = [each for each in members if not each.is_excluded]
    context["excluded"] = [each for each in members if each.is_excluded]
    return render_page(request, campaign, "quality/quality.html", context)


@organiser_view
def change_exclusion(request: HttpRequest, member: Member, is_excluded: bool) -> HttpResponse:
    """Exclude or restore an assessor's judgments. A GET asks whether to exclude them."""
    back = reverse("quality", args=[member.campaign_id])
    choice = forms.ModelChoiceField(member.campaign.members.all())
    try:
        assessor = choice.clean((request.POST or request.GET).get("assessor"))
    except forms.ValidationError:
        messages.error(request, "Choose one of the campaign’s assessors.")
        return redirect(back)
    if assessor.is_excluded == is_excluded:
        state = "is already excluded" if is_excluded else "is not excluded"
        messages.error(request, f"{assessor} {state}, so nothing was changed.")
    elif request.method == "POST":
        set_excluded(member, assessor, is_excluded)
        verb, count = "Excluded" if is_excluded else "Restored", len(read_answers(assessor))
        messages.success(request, f"{verb} {count_of(count, 'judgment')} by {assessor}.")
    elif is_excluded:
        question = f"Exclude {assessor}?"
        return ask_to_confirm(request, question, describe_exclusion(assessor), "Exclude", back)
    return redirect(back)


def read_answers(assessor: Member) -> list[LogEntry]:
    """Read the current answers that an exclusion sets aside, whether or not it now does."""
    log = assessor.judgments.exclude(role=JudgmentRole.ADJUDICATION).order_by("topic", "pk")
    entries = map(LogEntry._make, log.values_list(*LogEntry._fields))
    by_topic = groupby(entries, attrgetter("topic_id"))
    return [entry for _, some in by_topic for entry in CurrentJudgments(some).latest.values()]


def describe_exclusion(assessor: Member) -> list[str]:
    answers = read_answers(assessor)
    topics = {answer.topic_id for answer in answers}
    first = {answer.topic_id for answer in answers if answer.role == JudgmentRole.FIRST}
    effect = (
        f"{count_of(len(answers), 'judgment')} on {count_of(len(topics), 'topic')} will leave the "
        f"estimates and exports, and {assessor} cannot judge."
    )
    if first:
        effect += (
            " Other assessors will judge what is then missing from the "
            f"{count_of(len(first), 'topic')} on which {assessor} gave the first opinion."
        )
    return [effect, "You can restore the judgments on the Quality page."]
