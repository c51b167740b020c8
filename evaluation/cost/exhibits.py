"""The cost page's tables and plot."""

from collections.abc import Callable
from datetime import timedelta
from operator import attrgetter
from typing import Any

from evaluation.cost.categories import CategoryCost
from evaluation.cost.report import Cost, Share
from evaluation.exhibits import COUNT, SHARE, Column, Table
from evaluation.plots.chart import GREY, Axis, Chart, Series
from judging.models import Campaign, Overhead

SECONDS = ",.1f"
AMOUNT = ",.2f"


def effort_columns(campaign: Campaign, cost: Cost) -> list[Column]:
    def pace(row: Any) -> float | None:
        return row.effort.pace if row.effort.judgments else None

    def share_of_budget(row: Any) -> float:
        return row.effort.amount(campaign.budget_unit) / campaign.budget

    columns = [
        Column("Judgments", attrgetter("effort.judgments"), COUNT),
        Column("Hours", attrgetter("effort.hours"), AMOUNT),
        Column("Seconds a judgment", pace, SECONDS),
    ]
    if cost.spent.money:
        columns.append(Column(campaign.currency, attrgetter("effort.money"), AMOUNT))
    if campaign.budget:
        columns.append(Column("Of the budget", share_of_budget, SHARE))
    return columns


def share_tables(campaign: Campaign, cost: Cost) -> list[Table]:
    simulated = set(campaign.members.filter(is_simulated=True).values_list("name", flat=True))
    columns = [Column("Topics", attrgetter("topics"), COUNT), *effort_columns(campaign, cost)]
    total = Share("All", cost.categories[-1].overall.topics if cost.categories else 0, cost.spent)
    assessor = Column(
        "Assessor", attrgetter("name"), badge=lambda row: "simulated" * (row.name in simulated)
    )
    target = Column("Target", attrgetter("name"))
    return [
        Table("cost-by-assessor", "By assessor", [assessor, *columns], [*cost.by_assessor, total]),
        Table("cost-by-target", "By target", [target, *columns], [*cost.by_target, total]),
    ]


def days_table(campaign: Campaign, cost: Cost) -> Table:
    columns = [Column("Day (UTC)", attrgetter("date")), *effort_columns(campaign, cost)]
    return Table("cost-by-day", "By day", columns, cost.days[::-1])


def spending_chart(campaign: Campaign, cost: Cost) -> Chart:
    start, end = cost.curve[0].at, cost.curve[-1].at
    units = {"Days": timedelta(days=1), "Hours": timedelta(hours=1)}
    name, step = next(
        ((name, step) for name, step in units.items() if end - start > 2 * step),
        ("Minutes", timedelta(minutes=1)),
    )
    unit = campaign.budget_unit
    x = [(moment.at - start) / step for moment in cost.curve]
    series = [Series("Spent", x, [moment.spent.amount(unit) for moment in cost.curve])]
    if campaign.budget is not None:
        series.append(Series("Budget", [0, x[-1]], [campaign.budget] * 2, "dashes", GREY))
    return Chart(
        "spending",
        "Spending over time",
        Axis(f"{name} since {start.day} {start:%B %Y, %H:%M} UTC"),
        Axis(campaign.currency if unit == Campaign.Unit.MONEY else unit.capitalize(), (0,)),
        series,
    )


def overhead_table(categories: list[CategoryCost]) -> Table:
    def seconds(step: str) -> Callable[[CategoryCost], float]:
        return lambda category: category.overhead[step]

    columns = [
        Column("Category", attrgetter("name")),
        *(Column(step.label.capitalize(), seconds(step), SECONDS) for step in Overhead.Step),
        Column("All", lambda category: sum(category.overhead.values()), SECONDS),
    ]
    developed = [category for category in categories if category.overhead]
    return Table("query-overhead", "Query overhead, in seconds a topic", columns, developed)


def category_tables(categories: list[CategoryCost]) -> list[Table]:
    return [
        crossed_table(categories, "seconds_a_judgment", "Seconds a judgment", SECONDS),
        crossed_table(categories, "topics", "Topics", COUNT),
        crossed_table(categories, "share_relevant", "Share relevant", SHARE),
    ]


def crossed_table(categories: list[CategoryCost], figure: str, title: str, spec: str) -> Table:
    def at(target: int) -> Callable[[CategoryCost], object]:
        return lambda category: getattr(category.by_target.get(target), figure, None)

    targets = categories[-1].by_target if categories else {}
    columns = [
        Column("Category", attrgetter("name")),
        *(Column(f"Target {target}", at(target), spec) for target in targets),
        Column("All", attrgetter(f"overall.{figure}"), spec),
    ]
    return Table(figure.replace("_", "-"), title, columns, categories)
