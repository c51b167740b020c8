"""The page of one run: its scores by topic, and its comparison with each other run."""

from typing import NamedTuple

from evaluation.charts.chart import GREY, Axis, Chart, Series
from evaluation.charts.tables import COUNT, SCORE, SHARE, Column, DataTable
from evaluation.pages.rendering import Context
from evaluation.results.columns import build_run_column, index_by_position
from evaluation.results.dashboard import Dashboard
from evaluation.runs.distribution import build_distribution_context
from evaluation.runs.list_page import UNCERTAINTY_TITLES
from evaluation.scores.tables import WEIGHTED_MAP, ScoreTable, ScoringMethod
from judging.models import Run
from qrelay.estimators.confidence import pairwise_confidence


class RunScore(NamedTuple):
    """A run's score by one method, with its interval and its rank among the scored runs."""

    method: ScoringMethod
    value: float
    low: float
    high: float
    rank: int
    among: int


def build_run_page(dashboard: Dashboard, run: Run) -> Context:
    # A snapshot may be from before this run came, or before another was withdrawn.
    position = next(
        (each.position for each in dashboard.results.runs if each.name == run.name), None
    )
    if not dashboard.results.methods or position is None:
        return {}
    tables = [table for table in dashboard.tables if position in table.runs]
    page: Context = {
        "summary": dashboard.results.runs[position],
        "scores": [summarise_score(table, position) for table in tables],
        "by_topic": tabulate_topics(dashboard, tables, position),
        **build_distribution_context(dashboard, run),
    }
    if position in dashboard.table.runs and len(dashboard.table.runs) > 1:
        page["against_mean"] = plot_against_mean(dashboard.table, position)
        page["other_runs"] = tabulate_other_runs(dashboard, position)
    return page


def summarise_score(table: ScoreTable, position: int) -> RunScore:
    index, estimate = table.index_of(position), table.estimate
    value, low, high = estimate.value[index], estimate.low[index], estimate.high[index]
    return RunScore(table.method, value, low, high, table.order.index(index) + 1, len(table.runs))


def tabulate_topics(dashboard: Dashboard, tables: list[ScoreTable], position: int) -> DataTable:
    """Tabulate the run's scores by topic. Each item is a row of the score tables."""
    topics = dashboard.results.topics
    columns = [
        Column(
            "Topic",
            lambda row: topics[row].key,
            link=lambda row: dashboard.link_topic(topics[row].id),
        ),
        Column("Judged", lambda row: topics[row].judged, COUNT),
    ]
    for table in tables:
        if table.method.measure != WEIGHTED_MAP:
            scores = table.estimate.by_topic[:, table.index_of(position)]
            columns.append(Column(table.method.topic_measure, table.index_by_row(scores), SCORE))
    return DataTable("by-topic", "Scores by topic", columns, range(len(topics)))


def plot_against_mean(table: ScoreTable, position: int) -> Chart:
    scores, measure = table.topic_scores, table.method.topic_measure
    mean, own = scores.mean(axis=1), scores[:, table.index_of(position)]
    diagonal = [0, scores.max(initial=0)]
    return Chart(
        "against-mean",
        "This run and the mean of all runs, by topic",
        Axis(f"Mean {measure} of all runs"),
        Axis(f"{measure} of this run"),
        [Series("", diagonal, diagonal, "dashes", GREY), Series("", mean, own, "dots")],
    )


def tabulate_other_runs(dashboard: Dashboard, position: int) -> DataTable:
    table = dashboard.table
    index, value = table.index_of(position), table.estimate.value
    columns = [
        build_run_column(dashboard),
        Column("Difference", index_by_position(table, value[index] - value), "+.3f"),
    ]
    for source, estimate in table.by_uncertainty_source.items():
        probabilities = pairwise_confidence(estimate)[index]
        columns.append(
            Column(UNCERTAINTY_TITLES[source], index_by_position(table, probabilities), SHARE)
        )
    other_runs = [each for each in table.runs[table.order].tolist() if each != position]
    title = f"Probability that this run has the higher {table.method.measure_in_prose}"
    return DataTable("other-runs", title, columns, other_runs)
