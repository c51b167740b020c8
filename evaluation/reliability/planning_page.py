"""The planning page: the cost of each allocation of judgments to topics."""

from evaluation.charts.chart import Axis, Chart, Series
from evaluation.charts.tables import COUNT, Column, DataTable
from evaluation.cost.report import read_measured_timings
from evaluation.pages.rendering import Context
from evaluation.reliability.forms import PlanningForm, PlanningInputs
from evaluation.results.dashboard import Dashboard
from judging.budget.prices import Prices
from judging.selection.estimators import choose_estimators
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
    timings = read_measured_timings(campaign)
    own = PlanningInputs(
        topics=results.progress.planned + results.progress.left_out,
        timings=timings or PUBLISHED_TIMINGS,
        hourly_rate=Prices(campaign).hourly_rate,
        goal=STABILITY_GOAL,
    )
    form = PlanningForm(dashboard.query, own)
    inputs = form.read_inputs()
    plan = plan_judging(
        results.variances or typical_variances(choose_estimators(campaign)[0]),
        inputs.timings,
        targets=sorted({*TARGETS, *campaign.targets}),
        goal=inputs.goal,
        topics_available=inputs.topics,
    )
    page: Context = {
        "form": form,
        "inputs": inputs,
        "plan": plan,
        "measured_timings": timings,
        "min_topics": MIN_TOPICS,
    }
    if plan.allocations:
        cheapest_of_all = min(plan.allocations, key=lambda allocation: allocation.hours)
        page["cheapest_of_all"] = cheapest_of_all
        page["price"] = (plan.cheapest or cheapest_of_all).hours * inputs.hourly_rate
        page["allocations"] = tabulate_allocations(plan, inputs, campaign.currency)
        page["hours_plot"] = plot_hours(plan)
    return page


def tabulate_allocations(plan: JudgingPlan, inputs: PlanningInputs, currency: str) -> DataTable:
    available = inputs.topics
    columns = [
        Column("Judgments per topic", lambda allocation: allocation.target, COUNT),
        Column(
            "Topics",
            lambda allocation: allocation.topics,
            COUNT,
            badge=lambda allocation: "too many" if allocation.topics > available else "",
        ),
        Column("Total judgments", lambda allocation: allocation.judgments, COUNT),
        Column("Hours", lambda allocation: allocation.hours, ",.1f"),
    ]
    if rate := inputs.hourly_rate:
        columns.append(Column(currency, lambda allocation: allocation.hours * rate, ",.0f"))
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
