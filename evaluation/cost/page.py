"""The cost page's tables and plot."""

from collections.abc import Callable
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.urls import reverse
from django.utils import timezone

from evaluation.caching.reports import CachedReport
from evaluation.charts.chart import GREY, Axis, Chart, Series
from evaluation.charts.tables import COUNT, SHARE, Column, DataTable
from evaluation.cost.categories import CategoryCost
from evaluation.cost.report import CostShare, CostSummary, TopicShare
from evaluation.cost.wording import format_amount, format_effort
from evaluation.pages.rendering import Context
from judging.models import Campaign, Overhead

SECONDS = ",.1f"
AMOUNT = ",.2f"


def build_cost_page(campaign: Campaign, cached: CachedReport[CostSummary]) -> Context:
    cost = cached.content
    context = summarise_cost(campaign, cost)
    if cost.curve:
        context["chart"] = plot_spending(campaign, cost)
        context["shares"] = tabulate_shares(campaign, cost)
        context["topics"] = tabulate_topics(campaign, cost)
        context["days"] = tabulate_days(campaign, cost)
        context["overhead"] = tabulate_overhead(cost.categories)
        context["by_category"] = tabulate_categories(cost.categories)
    return context


def summarise_cost(campaign: Campaign, cost: CostSummary) -> Context:
    """Format the amounts for the cards at the top of the page."""
    unit, days_left = campaign.budget_unit, cost.forecast.days_left
    efforts = {
        "spent": cost.spent,
        "committed": cost.forecast.committed,
        "final": cost.forecast.final,
    }
    return {
        "cost": cost,
        "amounts": {
            name: {each.value: format_effort(effort, each, campaign) for each in Campaign.Unit}
            | {"in_budget": format_effort(effort, unit, campaign)}
            for name, effort in efforts.items()
        },
        "budget": format_amount(campaign.budget or 0, unit, campaign.currency),
        "budget_used": cost.spent.amount(unit) / campaign.budget if campaign.budget else 1,
        "finish": timezone.now().date() + timedelta(days_left) if days_left else None,
    }


def build_effort_columns(campaign: Campaign, cost: CostSummary) -> list[Column]:
    def share_of_budget(row: Any) -> float:
        return row.effort.amount(campaign.budget_unit) / campaign.budget

    columns = [
        Column("Judgments", attrgetter("effort.judgments"), COUNT),
        Column("Hours", attrgetter("effort.hours"), AMOUNT),
        Column("Seconds per judgment", attrgetter("effort.pace"), SECONDS),
    ]
    if cost.spent.money:
        columns.append(Column(campaign.currency, attrgetter("effort.money"), AMOUNT))
    if campaign.budget:
        columns.append(Column("Share of budget", share_of_budget, SHARE))
    return columns


def tabulate_shares(campaign: Campaign, cost: CostSummary) -> list[DataTable]:
    simulated = set(campaign.members.filter(is_simulated=True).values_list("name", flat=True))
    columns = [Column("Topics", attrgetter("topics"), COUNT), *build_effort_columns(campaign, cost)]
    total = CostShare(
        "All", cost.categories[-1].overall.topics if cost.categories else 0, cost.spent
    )
    assessor = Column(
        "Assessor", attrgetter("name"), badge=lambda row: "simulated" * (row.name in simulated)
    )
    target = Column("Target", attrgetter("name"))
    return [
        DataTable(
            "cost-by-assessor", "Cost by assessor", [assessor, *columns], [*cost.by_assessor, total]
        ),
        DataTable("cost-by-target", "Cost by target", [target, *columns], [*cost.by_target, total]),
    ]


def tabulate_topics(campaign: Campaign, cost: CostSummary) -> DataTable:
    def link(topic: TopicShare) -> str:
        return reverse("topic", args=[campaign.pk, topic.id]) if topic.id else ""

    columns = [
        Column("Topic", attrgetter("key"), link=link),
        Column("Query", attrgetter("query")),
        *build_effort_columns(campaign, cost),
    ]
    return DataTable("cost-by-topic", "Cost by topic", columns, cost.by_topic)


def tabulate_days(campaign: Campaign, cost: CostSummary) -> DataTable:
    columns = [
        Column("Day (UTC)", attrgetter("date")),
        *build_effort_columns(campaign, cost),
    ]
    return DataTable("cost-by-day", "Cost by day", columns, cost.days[::-1])


def plot_spending(campaign: Campaign, cost: CostSummary) -> Chart:
    start, end = cost.curve[0].at, cost.curve[-1].at
    units = {"Days": timedelta(days=1), "Hours": timedelta(hours=1)}
    name, step = next(
        ((name, step) for name, step in units.items() if end - start > 2 * step),
        ("Minutes", timedelta(minutes=1)),
    )
    unit = campaign.budget_unit
    x = [(point.at - start) / step for point in cost.curve]
    series = [Series("Spent", x, [point.spent.amount(unit) for point in cost.curve])]
    if campaign.budget is not None:
        series.append(Series("Budget", [0, x[-1]], [campaign.budget] * 2, "dashes", GREY))
    return Chart(
        "spending",
        "Spending over time",
        Axis(f"{name} since {start.day} {start:%B %Y, %H:%M} UTC"),
        Axis(campaign.currency if unit == Campaign.Unit.MONEY else unit.capitalize(), (0,)),
        series,
    )


def tabulate_overhead(categories: list[CategoryCost]) -> DataTable:
    def seconds(step: str) -> Callable[[CategoryCost], float]:
        return lambda category: category.overhead[step]

    columns = [
        Column("Category", attrgetter("name")),
        *(Column(step.label.capitalize(), seconds(step), SECONDS) for step in Overhead.Step),
        Column("All", lambda category: sum(category.overhead.values()), SECONDS),
    ]
    developed = [category for category in categories if category.overhead]
    return DataTable("query-overhead", "Query overhead, in seconds per topic", columns, developed)


def tabulate_categories(categories: list[CategoryCost]) -> list[DataTable]:
    return [
        tabulate_by_target(categories, "seconds_per_judgment", "Seconds per judgment", SECONDS),
        tabulate_by_target(categories, "topics", "Number of topics", COUNT),
        tabulate_by_target(
            categories, "share_relevant", "Share of judged documents that are relevant", SHARE
        ),
    ]


def tabulate_by_target(
    categories: list[CategoryCost], statistic: str, title: str, spec: str
) -> DataTable:
    def at(target: int) -> Callable[[CategoryCost], object]:
        return lambda category: getattr(category.by_target.get(target), statistic, None)

    targets = categories[-1].by_target if categories else {}
    columns = [
        Column("Category", attrgetter("name")),
        *(Column(f"Target {target}", at(target), spec) for target in targets),
        Column("All", attrgetter(f"overall.{statistic}"), spec),
    ]
    return DataTable(statistic.replace("_", "-"), title, columns, categories)
