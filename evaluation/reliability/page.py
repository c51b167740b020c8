"""The reliability page: stability, variance components and Kendall's tau by topic count."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np

from evaluation.charts.chart import GREY, Axis, Chart, Series
from evaluation.charts.tables import COUNT, SCORE, SHARE, Column, DataTable, IntervalColumn
from evaluation.cost.report import read_measured_timings
from evaluation.pages.rendering import Context
from evaluation.reliability.conclusion import conclude_reliability
from evaluation.results.analysis import CategoryReliability
from evaluation.results.dashboard import Dashboard
from qrelay.analysis.planning import PUBLISHED_TIMINGS, Timings
from qrelay.analysis.reliability import STABILITY_GOAL, Stability
from qrelay.analysis.subsampling import TauPoint

TAU = Axis("Kendall's tau", includes=(1,))
TOPICS = Axis("Topics", is_log=True)
HOURS = Axis("Hours of judging", is_log=True)


def build_reliability_page(dashboard: Dashboard) -> Context:
    groups = dashboard.results.groups
    reliable = conclude_reliability(dashboard.results)
    if not groups or not dashboard.results.relevant:
        return {"reliable": reliable}
    timings = read_measured_timings(dashboard.campaign)
    hours = estimate_hours_per_topic(dashboard, timings or PUBLISHED_TIMINGS)
    all_topics, *categories = groups
    return {
        "reliable": reliable,
        "measured_timings": timings,
        "overall": all_topics.reliability,
        "goal": STABILITY_GOAL,
        "stabilities": [
            tabulate_stability("ranking", groups, hours),
            tabulate_stability("scores", groups, hours),
        ],
        "variance": tabulate_variance(groups),
        "tau_plots": [
            plot_overall(all_topics, "topics", TOPICS, 1),
            plot_overall(all_topics, "hours", HOURS, hours[all_topics.name]),
        ],
        "category_plots": list(plot_categories(categories, hours)),
        "taus": tabulate_taus(groups, hours),
    }


def estimate_hours_per_topic(dashboard: Dashboard, timings: Timings) -> dict[str, float]:
    """Estimate each category's mean hours per topic, at its current number of judgments."""
    depths = [topic.judged for topic in dashboard.results.topics]
    seconds = {depth: timings.topic_seconds(depth) for depth in set(depths)}
    # At least one second, because the axis is logarithmic.
    hours = np.maximum([seconds[depth] for depth in depths], 1) / 3600
    return {group.name: float(hours[group.rows].mean()) for group in dashboard.results.groups}


def tabulate_stability(
    of: str, groups: Sequence[CategoryReliability], hours: dict[str, float]
) -> DataTable:
    """Tabulate one stability coefficient by category. `of` is "ranking" or "scores"."""

    def stability(group: CategoryReliability) -> Stability:
        return getattr(group.reliability, of)

    def hours_needed(group: CategoryReliability) -> float | None:
        topics = stability(group).topics_needed
        return topics and topics * hours[group.name]

    columns = [
        *build_name_columns(),
        Column("Stability", lambda group: stability(group).value, SCORE),
        IntervalColumn(
            "95% interval", attrgetter(f"reliability.{of}.low", f"reliability.{of}.high"), SCORE
        ),
        Column(
            f"Topics needed for {STABILITY_GOAL}",
            lambda group: stability(group).topics_needed,
            COUNT,
        ),
        Column("Hours needed", hours_needed, ",.1f"),
    ]
    return DataTable(f"stability-of-{of}", f"Stability of the {of}", columns, groups)


def tabulate_variance(groups: Sequence[CategoryReliability]) -> DataTable:
    columns = [
        *build_name_columns(),
        Column("Runs", lambda group: group.reliability.components.runs, ".4f"),
        Column("Topics", lambda group: group.reliability.components.topics, ".4f"),
        Column("Interaction", lambda group: group.reliability.components.interaction, ".4f"),
        Column("Share due to runs", lambda group: group.reliability.components.shares.runs, SHARE),
    ]
    return DataTable("variance", "Variance components", columns, groups)


def build_name_columns() -> list[Column]:
    return [
        Column("Category", lambda group: group.name),
        Column("Judged topics", lambda group: len(group.rows), COUNT),
    ]


def tabulate_taus(groups: Sequence[CategoryReliability], hours: dict[str, float]) -> DataTable:
    """Tabulate the tau curves. Each item is a category's name and one point of its curve."""
    columns = [
        Column("Category", lambda item: item[0]),
        Column("Topics", lambda item: item[1].topics, COUNT),
        Column("Hours", lambda item: item[1].topics * hours[item[0]], ",.1f"),
        Column("Tau with held-out topics", lambda item: item[1].held_out, SCORE),
        IntervalColumn("90% range", lambda item: find_range(item[1]), SCORE),
        Column("Tau with all topics", lambda item: item[1].against_all, SCORE),
    ]
    points = [(group.name, point) for group in groups for point in group.taus]
    return DataTable("tau", "Kendall's tau on random subsets of the topics", columns, points)


def find_range(point: TauPoint) -> tuple[float, float] | None:
    """Get the 5th and 95th percentiles of tau over the random draws, if the point has them."""
    return None if point.low is None or point.high is None else (point.low, point.high)


def extract_curve(
    group: CategoryReliability, field: str, unit: float
) -> tuple[list[float], list[float]]:
    """Extract the x and y values of one field. `unit` is the x value of one topic."""
    points = [point for point in group.taus if getattr(point, field) is not None]
    return [point.topics * unit for point in points], [getattr(point, field) for point in points]


def plot_overall(group: CategoryReliability, x_name: str, axis: Axis, unit: float) -> Chart:
    (x, low), (_, high) = extract_curve(group, "low", unit), extract_curve(group, "high", unit)
    series = [
        Series("Tau with held-out topics", *extract_curve(group, "held_out", unit)),
        Series("Tau with all topics", *extract_curve(group, "against_all", unit), "dashes", GREY),
        Series("90% of the random subsets", x + x[::-1], low + high[::-1], "band"),
    ]
    return Chart(f"tau-by-{x_name}", f"Kendall's tau by number of {x_name}", axis, TAU, series)


def plot_categories(
    categories: Sequence[CategoryReliability], hours: dict[str, float]
) -> Iterator[Chart]:
    units: dict[str, tuple[Axis, Callable[[str], float]]] = {
        "topics": (TOPICS, lambda name: 1),
        "hours": (HOURS, hours.__getitem__),
    }
    for number, (facet, groups) in enumerate(groupby(categories, lambda group: group.facet), 1):
        # One colour for each category.
        largest = sorted(groups, key=lambda group: -len(group.rows))[:GREY]
        for x_name, (axis, unit) in units.items():
            series = [
                Series(
                    group.name, *extract_curve(group, "held_out", unit(group.name)), colour=colour
                )
                for colour, group in enumerate(largest)
            ]
            title = f"Kendall's tau by number of {x_name} and by {facet}"
            yield Chart(f"tau-by-{x_name}-{number}", title, axis, TAU, series)
