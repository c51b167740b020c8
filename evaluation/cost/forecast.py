"""The forecast of a campaign's total cost and finish date, at its current pace."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from judging.budget.prices import Effort, Prices
from judging.budget.spending import commitments, judgments_needed, may_go_on, topics_under_way
from judging.models import Campaign, Topic
from judging.selection.availability import held, topics_owed_second_opinion, unfinished_topics

RECENT = timedelta(days=7)
# Fewer judgments before the latest day are a trial of the desk, and show no daily pace.
MIN_EARLIER_JUDGMENTS = 20


class DailyEffort(NamedTuple):
    """The effort spent on one calendar day (UTC)."""

    date: date
    effort: Effort


class CostForecast(NamedTuple):
    """The expected total effort and the time until it is spent."""

    # The remaining work on the topics in progress.
    committed: Effort
    final: Effort
    topics_to_open: int
    topics_past_budget: int
    # Whether the budget stops any work: topics, begun or not, or second opinions.
    is_cut_short: bool
    # The seconds per judgment that it assumes.
    pace: float
    # None until there has been a whole day of judging, except that `days_left` can be 0.
    judgments_per_day: float | None
    days_left: int | None


def forecast_end(campaign: Campaign, spent: Effort, days: Sequence[DailyEffort]) -> CostForecast:
    """Forecast the total effort. Topics open in order while the budget covers the next one."""
    prices = Prices(campaign)
    committed = commitments(prices)
    waiting = unfinished_topics(campaign).exclude(pk__in=topics_under_way(campaign))
    final, opened, is_cut_short = spent + committed, 0, False
    for needed, is_new in list_future_assignments(campaign, waiting):
        price = prices.price(needed)
        if not (final + price).fits(campaign):
            is_cut_short = True
            break
        final, opened = final + price, opened + is_new
    wanted, final = final, cut_to_budget(campaign, spent, final)
    is_cut_short |= final != wanted
    daily, left = measure_daily_pace(days), final.judgments - spent.judgments
    days_left = math.ceil(left / daily) if daily else None
    if days and not left:
        days_left = 0
    past_budget = waiting.count() - opened
    return CostForecast(
        committed, final, opened, past_budget, is_cut_short, prices.pace, daily, days_left
    )


def cut_to_budget(campaign: Campaign, spent: Effort, final: Effort) -> Effort:
    """Cut the work to come where a budget of hours or money will stop it."""
    unit = campaign.budget_unit
    if campaign.budget is None or unit == Campaign.Unit.JUDGMENTS or final.fits(campaign):
        return final
    if not may_go_on(campaign):
        return spent
    share = (campaign.budget - spent.amount(unit)) / (final.amount(unit) - spent.amount(unit))
    return spent + Effort(
        int(share * (final.judgments - spent.judgments)),
        share * (final.hours - spent.hours),
        share * (final.money - spent.money),
    )


def list_future_assignments(
    campaign: Campaign, waiting: QuerySet[Topic]
) -> Iterator[tuple[int, bool]]:
    """Yield each future assignment's number of judgments, and whether it opens a new topic."""
    second_opinions = topics_owed_second_opinion(campaign).filter(~held(True))
    for needed in judgments_needed(second_opinions).values():
        yield needed, False
    topics = [(needed, False) for needed in judgments_needed(topics_under_way(campaign)).values()]
    topics += [(needed, True) for needed in judgments_needed(waiting.order_by("position")).values()]
    share = campaign.second_opinion_share
    for count, (needed, is_new) in enumerate(topics):
        if is_new:
            yield needed, True
        if round((count + 1) * share) > round(count * share):
            yield needed, False


def measure_daily_pace(days: Sequence[DailyEffort]) -> float | None:
    """Measure the judgments per day. The latest day may be unfinished, so it can only raise it."""
    worked = [day for day in days if day.effort.judgments]
    if sum(day.effort.judgments for day in worked[:-1]) < MIN_EARLIER_JUDGMENTS:
        return None
    return max(average_last_week(worked), average_last_week(worked[:-1]))


def average_last_week(worked: Sequence[DailyEffort]) -> float:
    """Average the judgments per calendar day over the last week of work, days off included."""
    span = min(RECENT, worked[-1].date - worked[0].date + timedelta(days=1))
    recent = (day for day in worked if day.date > worked[-1].date - span)
    return sum(day.effort.judgments for day in recent) / span.days
