"""Many topics judged thinly, or a few deeply?"""

from evaluation.estimates import fitting_estimators
from evaluation.exhibits import COUNT, Column, Table
from evaluation.pages.dashboard import Dashboard
from evaluation.plots.chart import Axis, Chart, Series
from qrelay.analysis.planning import (
    MIN_TOPICS,
    TARGETS,
    JudgingPlan,
    plan_judging,
    typical_variances,
)
from qrelay.analysis.reliability import STABILITY_GOAL


def planning_page(dashboard: Dashboard) -> dict[str, object]:
    campaign, findings = dashboard.campaign, dashboard.findings
    available = findings.progress.planned + findings.progress.left_out
    advice = plan_judging(
        findings.variances or typical_variances(fitting_estimators(campaign)[0]),
        dashboard.timings,
        targets=sorted({*TARGETS, *campaign.targets}),
        topics_available=available,
    )
    page: dict[str, object] = {
        "advice": advice,
        "available": available,
        "goal": STABILITY_GOAL,
        "least_topics": MIN_TOPICS,
    }
    if advice.allocations:
        page["cheapest_of_all"] = min(advice.allocations, key=lambda mix: mix.hours)
        page["mixes"] = tabulate_mixes(dashboard, advice, available)
        page["hours_plot"] = plot_hours(advice)
    return page


def tabulate_mixes(dashboard: Dashboard, advice: JudgingPlan, available: int) -> Table:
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
    return Table("mixes", "What each mix takes", columns, advice.allocations)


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
