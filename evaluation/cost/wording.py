"""Amounts of effort, and the campaign's cost, as text."""

from evaluation.cost.forecast import CostForecast
from judging.budget.prices import Effort
from judging.models import Campaign
from judging.selection.topic_subsets import untouched_topics
from qrelay.wording import count_of

Unit = Campaign.Unit


def format_amount(amount: float, unit: str, currency: str) -> str:
    if unit == Unit.JUDGMENTS:
        return count_of(int(amount), "judgment")
    if unit == Unit.MONEY:
        return f"{amount:,.2f} {currency}"
    if amount >= 1:
        return f"{amount:,.1f} hours"
    seconds = round(amount * 3600)
    return count_of(round(seconds / 60), "minute") if seconds >= 60 else count_of(seconds, "second")


def format_effort(effort: Effort, unit: str, campaign: Campaign) -> str:
    return format_amount(effort.amount(unit), unit, campaign.currency)


def describe_cost(campaign: Campaign, spent: Effort, forecast: CostForecast) -> str:
    """Describe the spending and the forecast in one sentence."""
    return f"{describe_spending(campaign, spent)}; {describe_forecast(campaign, spent, forecast)}."


def describe_spending(campaign: Campaign, spent: Effort) -> str:
    if spent == Effort():
        return "Nothing has been spent yet"
    judgments, hours, money = (format_effort(spent, unit, campaign) for unit in Unit)
    sentence = f"{judgments} took {hours}" + (f" and cost {money}" if spent.money else "")
    if campaign.budget:
        sentence += f", {spent.amount(campaign.budget_unit) / campaign.budget:.0%} of the budget"
    return sentence


def describe_forecast(campaign: Campaign, spent: Effort, forecast: CostForecast) -> str:
    final, left_out = forecast.final, count_of(forecast.topics_past_budget, "topic")
    if final.judgments == spent.judgments:
        if forecast.topics_past_budget:
            return f"the budget does not cover another topic, so {left_out} will stay unjudged"
        if forecast.is_cut_short:
            return "the budget does not cover the work that is left"
        if untouched_topics(campaign).filter(is_selected=False).exists():
            return "no selected topic is left to judge"
        return "no topic is left to judge"
    total = format_effort(final, Unit.MONEY if final.money else Unit.HOURS, campaign)
    sentence = f"expect about {total} in total"
    if forecast.days_left:
        sentence += f", within {count_of(forecast.days_left, 'more day')}"
    if forecast.topics_past_budget:
        sentence += f", with {left_out} beyond the budget"
    return sentence
