"""The forecast of a campaign's total cost and finish date, at its current pace."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from judging.budget.spending import Effort, commitments, judgments_needed, topics_under_way
from judging.models import Campaign, Topic
from judging.selection.availability import held, topics_owed_second_opinion, unfinished_topics

RECENT = timedelta(days=7)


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
    # These two are None until something is judged.
    judgments_per_day: float | None
    days_left: int | None


def forecast_end(campaign: Campaign, spent: Effort, days: Sequence[DailyEffort]) -> CostForecast:
    """Forecast the total effort. Topics open in order while the budget covers the next one."""
    committed = commitments(campaign, spent.pace)
    rate = spent.money / spent.hours if spent.hours else campaign.hourly_rate
    waiting = unfinished_topics(campaign).exclude(pk__in=topics_under_way(campaign))
    final, opened = spent + committed, 0
    for needed, is_new in list_future_assignments(campaign, waiting):
        price = Effort.priced(needed, needed * spent.pace, rate)
        if not (final + price).fits(campaign):
            break
        final, opened = final + price, opened + is_new
    daily = measure_daily_pace(days)
    days_left = math.ceil((final.judgments - spent.judgments) / daily) if daily else None
    return CostForecast(committed, final, opened, waiting.count() - opened, daily, days_left)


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
    """Measure the judgments per calendar day over the last week of work, days off included."""
    worked = [day for day in days if day.effort.judgments]
    if not worked:
        return None
    span = min(RECENT, worked[-1].date - worked[0].date + timedelta(days=1))
    recent = (day for day in worked if day.date > worked[-1].date - span)
    return sum(day.effort.judgments for day in recent) / span.days
