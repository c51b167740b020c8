"""Would other topics give the same verdict?"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np

from evaluation.charts.chart import GREY, Axis, Chart, Series
from evaluation.charts.tables import COUNT, SCORE, SHARE, Column, DataTable
from evaluation.cost.report import read_measured_timings
from evaluation.reliability.conclusion import conclude_reliability
from evaluation.results.analysis import CategoryReliability
from evaluation.results.dashboard import Dashboard
from qrelay.analysis.planning import PUBLISHED_TIMINGS, Timings
from qrelay.analysis.reliability import STABILITY_GOAL, Stability

TAU = Axis("Kendall's tau", includes=(1,))
TOPICS = Axis("Topics", is_log=True)
HOURS = Axis("Hours of judging", is_log=True)


def build_reliability_page(dashboard: Dashboard) -> dict[str, object]:
    groups = dashboard.results.groups
    reliable = conclude_reliability(dashboard.results)
    if not groups or not dashboard.results.relevant:
        return {"reliable": reliable}
    timings = read_measured_timings(dashboard.campaign)
    hours = estimate_hours_per_topic(dashboard, timings or PUBLISHED_TIMINGS)
    everything, *categories = groups
    return {
        "reliable": reliable,
        "measured_timings": timings,
        "overall": everything.reliability,
        "goal": STABILITY_GOAL,
        "stabilities": [
            tabulate_stability("ranking", groups, hours),
            tabulate_stability("scores", groups, hours),
        ],
        "variance": tabulate_variance(groups),
        "tau_plots": [
            plot_overall(everything, "topics", TOPICS, 1),
            plot_overall(everything, "hours", HOURS, hours[everything.name]),
        ],
        "category_plots": list(plot_categories(categories, hours)),
        "taus": tabulate_taus(groups, hours),
    }


def estimate_hours_per_topic(dashboard: Dashboard, timings: Timings) -> dict[str, float]:
    """By group: the mean, at the depth to which its topics have been judged."""
    depths = [topic.judged for topic in dashboard.results.topics]
    seconds = {depth: timings.topic_seconds(depth) for depth in set(depths)}
    # A logarithmic axis has no index for work that took no time.
    hours = np.maximum([seconds[depth] for depth in depths], 1) / 3600
    return {group.name: float(hours[group.rows].mean()) for group in dashboard.results.groups}


def tabulate_stability(
    of: str, groups: Sequence[CategoryReliability], hours: dict[str, float]
) -> DataTable:
    def stability(group: CategoryReliability) -> Stability:
        return getattr(group.reliability, of)

    def hours_needed(group: CategoryReliability) -> float | None:
        topics = stability(group).topics_needed
        return topics and topics * hours[group.name]

    columns = [
        *build_name_columns(),
        Column("Stability", lambda group: stability(group).value, SCORE),
        Column("from", lambda group: stability(group).low, SCORE),
        Column("to", lambda group: stability(group).high, SCORE),
        Column(f"Topics for {STABILITY_GOAL}", lambda group: stability(group).topics_needed, COUNT),
        Column("Hours", hours_needed, ",.1f"),
    ]
    return DataTable(f"stability-of-{of}", f"Stability of the {of}", columns, groups)


def tabulate_variance(groups: Sequence[CategoryReliability]) -> DataTable:
    columns = [
        *build_name_columns(),
        Column("Runs", lambda group: group.reliability.components.runs, ".4f"),
        Column("Topics", lambda group: group.reliability.components.topics, ".4f"),
        Column("Interaction", lambda group: group.reliability.components.interaction, ".4f"),
        Column("Runs' share", lambda group: group.reliability.components.shares.runs, SHARE),
    ]
    return DataTable("variance", "Where the variance comes from", columns, groups)


def build_name_columns() -> list[Column]:
    return [
        Column("Category", lambda group: group.name),
        Column("Judged topics", lambda group: len(group.rows), COUNT),
    ]


def tabulate_taus(groups: Sequence[CategoryReliability], hours: dict[str, float]) -> DataTable:
    """Its items are pairs of a group's name and a point of its curve."""
    columns = [
        Column("Category", lambda item: item[0]),
        Column("Topics", lambda item: item[1].topics, COUNT),
        Column("Hours", lambda item: item[1].topics * hours[item[0]], ",.1f"),
        Column("Against other topics", lambda item: item[1].held_out, SCORE),
        Column("from", lambda item: item[1].low, SCORE),
        Column("to", lambda item: item[1].high, SCORE),
        Column("Against all topics", lambda item: item[1].against_all, SCORE),
    ]
    points = [(group.name, point) for group in groups for point in group.taus]
    return DataTable("tau", "Kendall's tau", columns, points)


def trace(group: CategoryReliability, field: str, unit: float) -> tuple[list[float], list[float]]:
    points = [point for point in group.taus if getattr(point, field) is not None]
    return [point.topics * unit for point in points], [getattr(point, field) for point in points]


def plot_overall(group: CategoryReliability, across: str, axis: Axis, unit: float) -> Chart:
    (x, low), (_, high) = trace(group, "low", unit), trace(group, "high", unit)
    series = [
        Series("Against other topics", *trace(group, "held_out", unit)),
        Series("Against all topics", *trace(group, "against_all", unit), "dashes", GREY),
        Series("Nine draws in ten", x + x[::-1], low + high[::-1], "band"),
    ]
    return Chart(f"tau-by-{across}", f"Tau against {across}", axis, TAU, series)


def plot_categories(
    categories: Sequence[CategoryReliability], hours: dict[str, float]
) -> Iterator[Chart]:
    units: dict[str, tuple[Axis, Callable[[str], float]]] = {
        "topics": (TOPICS, lambda name: 1),
        "hours": (HOURS, hours.__getitem__),
    }
    for number, (facet, groups) in enumerate(groupby(categories, lambda group: group.facet), 1):
        # As many as there are colours.
        largest = sorted(groups, key=lambda group: -len(group.rows))[:GREY]
        for across, (axis, unit) in units.items():
            series = [
                Series(group.name, *trace(group, "held_out", unit(group.name)), colour=colour)
                for colour, group in enumerate(largest)
            ]
            title = f"Tau against {across}, by {facet}"
            yield Chart(f"tau-by-{across}-{number}", title, axis, TAU, series)
