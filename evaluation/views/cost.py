from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from evaluation.cost import exhibits
from evaluation.cost.report import Cost
from evaluation.cost.wording import write_amount, write_effort
from evaluation.exhibits import render_exhibits
from evaluation.forms import RatesForm
from evaluation.snapshots import COST
from judging.accounts.access import organiser_view
from judging.models import Campaign, Member


@organiser_view
def cost(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    form = RatesForm(campaign, request.POST or None)
    if form.is_valid():
        form.apply(member)
        messages.success(request, "The rates are saved. They apply to past work too.")
        return redirect("cost", campaign.pk)
    reading = COST.read(campaign)
    context = {"campaign": campaign, "form": form, "freshness": COST.freshness(campaign, reading)}
    if reading:
        context |= summarise(campaign, reading.content) | exhibit(campaign, reading.content)
    return render_exhibits(request, "reports/cost.html", context)


def summarise(campaign: Campaign, cost: Cost) -> dict[str, object]:
    unit, days_left = campaign.budget_unit, cost.forecast.days_left
    efforts = {"spent": cost.spent, "owed": cost.forecast.owed, "final": cost.forecast.final}
    return {
        "cost": cost,
        "written": {
            name: {each.value: write_effort(effort, each, campaign) for each in Campaign.Unit}
            | {"in_budget": write_effort(effort, unit, campaign)}
            for name, effort in efforts.items()
        },
        "budget": write_amount(campaign.budget or 0, unit, campaign.currency),
        "budget_used": cost.spent.amount(unit) / campaign.budget if campaign.budget else 1,
        "finish": timezone.now().date() + timedelta(days_left) if days_left else None,
    }


def exhibit(campaign: Campaign, cost: Cost) -> dict[str, object]:
    if not cost.curve:
        return {}
    return {
        "chart": exhibits.spending_chart(campaign, cost),
        "shares": exhibits.share_tables(campaign, cost),
        "days": exhibits.days_table(campaign, cost),
        "overhead": exhibits.overhead_table(cost.categories),
        "crossed": exhibits.category_tables(cost.categories),
    }
