from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evaluation.cost.forms import RatesForm
from evaluation.cost.page import build_cost_page
from evaluation.cost.report import COST
from evaluation.pages.rendering import read_report_context, render_page
from judging.accounts.access import organiser_view
from judging.models import Member


@organiser_view
def show_cost(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    form = RatesForm(campaign, request.POST or None)
    if form.is_valid():
        form.apply(member)
        messages.success(request, "The rates are saved. They apply to past work too.")
        return redirect("cost", campaign.pk)
    context = read_report_context(COST, campaign, build_cost_page)
    return render_page(request, campaign, "cost/cost.html", context | {"form": form})
