from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.pages.rendering import read_report_context, render_page
from evaluation.quality.page import build_quality_page
from evaluation.quality.report import QUALITY
from judging.accounts.access import organiser_view
from judging.corrections.exclusion import set_excluded
from judging.models import Member


@organiser_view
def show_quality(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    members = campaign.members.order_by("name")
    context = read_report_context(QUALITY, campaign, build_quality_page)
    context["included"] = [each for each in members if not each.is_excluded]
    context["excluded"] = [each for each in members if each.is_excluded]
    return render_page(request, campaign, "quality/quality.html", context)


@organiser_view
@require_POST
def change_exclusion(request: HttpRequest, member: Member, is_excluded: bool) -> HttpResponse:
    choice = forms.ModelChoiceField(member.campaign.members.all())
    try:
        assessor = choice.clean(request.POST.get("assessor"))
    except forms.ValidationError:
        messages.error(request, "Choose one of the campaign’s assessors.")
    else:
        set_excluded(member, assessor, is_excluded)
        outcome = "are excluded" if is_excluded else "count again"
        messages.success(request, f"The judgments of {assessor} {outcome}.")
    return redirect("quality", member.campaign_id)
