"""All that the cost page shows, as a snapshot stores it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from evaluation.cost.categories import CategoryCost, cost_categories, measure_timings
from evaluation.cost.forecast import Day, Forecast, forecast_end
from evaluation.cost.ledger import Stint, add_up, group_by, read_ledger
from evaluation.cost.wording import answer_cost
from evaluation.record import Record
from judging.budget.spending import Effort
from judging.models import Campaign, Topic
from qrelay.analysis.planning import Timings

CURVE_POINTS = 200


class Share(NamedTuple):
    """The part of the spending that went to one assessor, or to the topics of one target."""

    name: str
    topics: int
    effort: Effort


class Moment(NamedTuple):
    at: datetime
    spent: Effort


class Cost(NamedTuple):
    answer: str
    spent: Effort
    forecast: Forecast
    by_assessor: list[Share]
    by_target: list[Share]
    days: list[Day]
    curve: list[Moment]
    categories: list[CategoryCost]
    timings: Timings | None


def report_cost(campaign: Campaign) -> Cost:
    record = Record(campaign)
    ledger = read_ledger(record)
    topics = read_topics_as_dealt(campaign)
    spent = add_up(ledger)
    by_date = group_by(ledger, lambda stint: stint.at.date())
    days = [Day(date, add_up(stints)) for date, stints in by_date.items()]
    forecast = forecast_end(campaign, spent, days)
    categories = list(cost_categories(topics, ledger, record.standings, campaign.min_grade))
    names = dict(campaign.members.values_list("pk", "name"))
    by_name = group_by(ledger, lambda stint: names[stint.assessor_id])
    return Cost(
        answer=answer_cost(campaign, spent, forecast),
        spent=spent,
        forecast=forecast,
        by_assessor=[share_of(name, by_name[name]) for name in sorted(by_name, key=str.casefold)],
        by_target=split_by_target(topics, ledger),
        days=days,
        curve=list(trace_spending(ledger)),
        categories=categories,
        timings=measure_timings(categories[-1], spent) if categories else None,
    )


def read_topics_as_dealt(campaign: Campaign) -> list[Topic]:
    """A target grows when documents return to the pool, but the topic stays in its group."""
    topics = list(campaign.topics.only("campaign", "target", "categories"))
    for topic in topics:
        topic.target = max((t for t in campaign.targets if t <= topic.target), default=topic.target)
    return topics


def share_of(name: str, stints: Sequence[Stint]) -> Share:
    return Share(name, len(set(map(attrgetter("topic_id"), stints)) - {None}), add_up(stints))


def split_by_target(topics: Sequence[Topic], ledger: Sequence[Stint]) -> list[Share]:
    targets: dict[int | None, int] = {topic.pk: topic.target for topic in topics}
    groups = group_by(ledger, lambda stint: targets.get(stint.topic_id, 0))
    return [share_of(str(target or "No topic"), groups[target]) for target in sorted(groups)]


def trace_spending(ledger: Sequence[Stint]) -> Iterator[Moment]:
    spent, step = Effort(), len(ledger) // CURVE_POINTS + 1
    for start in range(0, len(ledger), step):
        stints = ledger[start : start + step]
        yield Moment(stints[0].at, spent)
        spent += add_up(stints)
        yield Moment(stints[-1].at, spent)
