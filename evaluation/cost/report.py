"""The cached report behind the cost page."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from evaluation.caching.reports import Report
from evaluation.cost.categories import CategoryCost, measure_timings, summarise_categories
from evaluation.cost.forecast import CostForecast, DailyEffort, forecast_end
from evaluation.cost.time_entries import TimeEntry, group_by, read_time_entries, sum_effort
from evaluation.cost.wording import describe_cost
from evaluation.scores.campaign_data import CampaignData
from judging.budget.prices import Effort
from judging.models import Campaign, Topic
from qrelay.analysis.planning import Timings

CURVE_POINTS = 200
NO_TOPIC = "No topic"


class CostShare(NamedTuple):
    """The effort of one assessor, or the effort spent on the topics of one target."""

    name: str
    topics: int
    effort: Effort


class TopicShare(NamedTuple):
    """The effort spent on one topic, from choosing its query to its second opinion."""

    # None for time spent on offered queries of which none was chosen.
    id: int | None
    key: str
    query: str
    effort: Effort


class SpendingPoint(NamedTuple):
    """The cumulative effort at one time."""

    at: datetime
    spent: Effort


class CostSummary(NamedTuple):
    """The content of the cost report."""

    sentence: str
    spent: Effort
    forecast: CostForecast
    by_assessor: list[CostShare]
    by_target: list[CostShare]
    # The costliest first.
    by_topic: list[TopicShare]
    days: list[DailyEffort]
    curve: list[SpendingPoint]
    categories: list[CategoryCost]
    timings: Timings | None


def report_cost(campaign: Campaign) -> CostSummary:
    data = CampaignData(campaign)
    time_entries = read_time_entries(data)
    topics = read_topics_with_initial_targets(campaign)
    spent = sum_effort(time_entries)
    by_date = group_by(time_entries, lambda entry: entry.at.date())
    days = [DailyEffort(date, sum_effort(entries)) for date, entries in by_date.items()]
    forecast = forecast_end(campaign, spent, days)
    categories = list(
        summarise_categories(topics, time_entries, data.current_by_topic, campaign.min_grade)
    )
    names = dict(campaign.members.values_list("pk", "name"))
    by_name = group_by(time_entries, lambda entry: names[entry.assessor_id])
    return CostSummary(
        sentence=describe_cost(campaign, spent, forecast),
        spent=spent,
        forecast=forecast,
        by_assessor=[
            summarise_share(name, by_name[name]) for name in sorted(by_name, key=str.casefold)
        ],
        by_target=split_by_target(topics, time_entries),
        by_topic=split_by_topic(topics, time_entries),
        days=days,
        curve=list(build_spending_curve(time_entries)),
        categories=categories,
        timings=measure_timings(categories[-1], spent) if categories else None,
    )


def read_topics_with_initial_targets(campaign: Campaign) -> list[Topic]:
    """Read the topics with each target rounded down to one of the campaign's targets.

    A target grows when documents return to the pool, but the topic must stay in its group.
    """
    topics = list(campaign.topics.only("campaign", "key", "query", "target", "categories"))
    for topic in topics:
        topic.target = max((t for t in campaign.targets if t <= topic.target), default=topic.target)
    return topics


def summarise_share(name: str, entries: Sequence[TimeEntry]) -> CostShare:
    return CostShare(
        name, len(set(map(attrgetter("topic_id"), entries)) - {None}), sum_effort(entries)
    )


def split_by_target(topics: Sequence[Topic], time_entries: Sequence[TimeEntry]) -> list[CostShare]:
    targets: dict[int | None, int] = {topic.pk: topic.target for topic in topics}
    groups = group_by(time_entries, lambda entry: targets.get(entry.topic_id, 0))
    return [summarise_share(str(target or NO_TOPIC), groups[target]) for target in sorted(groups)]


def split_by_topic(topics: Sequence[Topic], time_entries: Sequence[TimeEntry]) -> list[TopicShare]:
    names = {None: (NO_TOPIC, "")} | {topic.pk: (topic.key, topic.query) for topic in topics}
    groups = group_by(time_entries, attrgetter("topic_id"))
    shares = (TopicShare(pk, *names[pk], sum_effort(entries)) for pk, entries in groups.items())
    return sorted(shares, key=attrgetter("effort.money", "effort.hours"), reverse=True)


def build_spending_curve(time_entries: Sequence[TimeEntry]) -> Iterator[SpendingPoint]:
    """Sample the cumulative effort, at both ends of at most `CURVE_POINTS` stretches of work."""
    spent, step = Effort(), len(time_entries) // CURVE_POINTS + 1
    for start in range(0, len(time_entries), step):
        entries = time_entries[start : start + step]
        yield SpendingPoint(entries[0].at, spent)
        spent += sum_effort(entries)
        yield SpendingPoint(entries[-1].at, spent)


COST = Report("cost", CostSummary, report_cost)


def read_measured_timings(campaign: Campaign) -> Timings | None:
    """Read the campaign's own timings from the cached report. None until it has enough."""
    cached = COST.read(campaign)
    return cached.content.timings if cached else None
