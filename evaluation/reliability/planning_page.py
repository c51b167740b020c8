"""Many topics judged thinly, or a few deeply?"""

from evaluation.charts.chart import Axis, Chart, Series
from evaluation.charts.tables import COUNT, Column, DataTable
from evaluation.cost.report import read_measured_timings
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


def build_planning_page(dashboard: Dashboard) -> dict[str, object]:
    campaign, results = dashboard.campaign, dashboard.results
    available = results.progress.planned + results.progress.left_out
    timings = read_measured_timings(campaign)
    advice = plan_judging(
        results.variances or typical_variances(choose_estimators(campaign)[0]),
        timings or PUBLISHED_TIMINGS,
        targets=sorted({*TARGETS, *campaign.targets}),
        topics_available=available,
    )
    page: dict[str, object] = {
        "advice": advice,
        "measured_timings": timings,
        "available": available,
        "goal": STABILITY_GOAL,
        "least_topics": MIN_TOPICS,
    }
    if advice.allocations:
        page["cheapest_of_all"] = min(advice.allocations, key=lambda mix: mix.hours)
        page["mixes"] = tabulate_mixes(dashboard, advice, available)
        page["hours_plot"] = plot_hours(advice)
    return page


def tabulate_mixes(dashboard: Dashboard, advice: JudgingPlan, available: int) -> DataTable:
    campaign = dashboard.campaign
    columns = [
        Column("Target", lambda mix: mix.target, COUNT),
        Column(
            "Topics",
            lambda mix: mix.topics,
            COUNT,
            badge=lambda mix: "too many" if mix.topics > available else "",
        ),
        Column("Judgments", lambda mix: mix.judgments, COUNT),
        Column("Hours", lambda mix: mix.hours, ",.1f"),
    ]
    if rate := campaign.hourly_rate:
        columns.append(Column(campaign.currency, lambda mix: mix.hours * rate, ",.0f"))
    return DataTable("mixes", "What each mix takes", columns, advice.allocations)


def plot_hours(advice: JudgingPlan) -> Chart:
    targets, hours = (
        [mix.target for mix in advice.allocations],
        [mix.hours for mix in advice.allocations],
    )
    series = [Series("", targets, hours), Series("", targets, hours, "dots")]
    if best := advice.cheapest:
        series.append(Series("Recommended", [best.target], [best.hours], "dots", colour=1))
    return Chart(
        "hours-by-target",
        "Hours for a reliable ranking",
        Axis("Target: judgments a topic", is_log=True),
        Axis("Hours", includes=(0,)),
        series,
    )
