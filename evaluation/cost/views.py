from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evaluation.cost.forms import RatesForm
from evaluation.cost.page import build_cost_page
from evaluation.cost.report import COST
from evaluation.pages.rendering import read_report_context, render_page
from judging.accounts.access import organiser_view
from judging.models import Member
from qrelay.wording import count_of


@organiser_view
def show_cost(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    form = RatesForm(campaign, request.POST or None)
    if form.is_valid():
        if form.changed_data:
            form.apply(member)
            saved = count_of(len(form.changed_data), "rate")
            messages.success(request, f"Saved {saved}. Rates apply to past work too.")
        else:
            messages.info(request, "You changed no rate, so nothing was saved.")
        return redirect("cost", campaign.pk)
    context = read_report_context(COST, campaign, build_cost_page)
    return render_page(request, campaign, "cost/cost.html", context | {"form": form})
