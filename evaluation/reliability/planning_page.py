"""The planning page: the cost of each allocation of judgments to topics."""

from evaluation.charts.chart import Axis, Chart, Series
from evaluation.charts.tables import COUNT, Column, DataTable
from evaluation.cost.report import read_measured_timings
from evaluation.pages.rendering import Context
from evaluation.results.dashboard import Dashboard
from evaluation.scores.estimates import choose_estimators
from qrelay.analysis.planning import (
    MIN_TOPICS,
    PUBLISHED_TIMINGS,
    TARGETS,
    JudgingPlan,
    plan_judging,
    typical_variances,
)
from qrelay.analysis.reliability import STABILITY_GOAL


def build_planning_page(dashboard: Dashboard) -> Context:
    campaign, results = dashboard.campaign, dashboard.results
    available = results.progress.planned + results.progress.left_out
    timings = read_measured_timings(campaign)
    plan = plan_judging(
        results.variances or typical_variances(choose_estimators(campaign)[0]),
        timings or PUBLISHED_TIMINGS,
        targets=sorted({*TARGETS, *campaign.targets}),
        topics_available=available,
    )
    page: Context = {
        "plan": plan,
        "measured_timings": timings,
        "available": available,
        "goal": STABILITY_GOAL,
        "min_topics": MIN_TOPICS,
    }
    if plan.allocations:
        page["cheapest_of_all"] = min(plan.allocations, key=lambda allocation: allocation.hours)
        page["allocations"] = tabulate_allocations(dashboard, plan, available)
        page["hours_plot"] = plot_hours(plan)
    return page


def tabulate_allocations(dashboard: Dashboard, plan: JudgingPlan, available: int) -> DataTable:
    campaign = dashboard.campaign
    columns = [
        Column("Judgments per topic", lambda allocation: allocation.target, COUNT),
        Column(
            "Topics",
            lambda allocation: allocation.topics,
            COUNT,
            badge=lambda allocation: "more than available" if allocation.topics > available else "",
        ),
        Column("Total judgments", lambda allocation: allocation.judgments, COUNT),
        Column("Hours", lambda allocation: allocation.hours, ",.1f"),
    ]
    if rate := campaign.hourly_rate:
        columns.append(
            Column(campaign.currency, lambda allocation: allocation.hours * rate, ",.0f")
        )
    return DataTable("allocations", "Cost of each allocation", columns, plan.allocations)


def plot_hours(plan: JudgingPlan) -> Chart:
    targets, hours = (
        [allocation.target for allocation in plan.allocations],
        [allocation.hours for allocation in plan.allocations],
    )
    series = [Series("", targets, hours), Series("", targets, hours, "dots")]
    if best := plan.cheapest:
        series.append(Series("Recommended", [best.target], [best.hours], "dots", colour=1))
    return Chart(
        "hours-by-target",
        "Hours for a reliable ranking",
        Axis("Judgments per topic", is_log=True),
        Axis("Hours", includes=(0,)),
        series,
    )
