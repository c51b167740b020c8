"""The page that compares all runs."""

import numpy as np

from evaluation.charts.pairs import PairsPlot
from evaluation.charts.tables import COUNT, SCORE, SHARE, Column, DataTable, IntervalColumn
from evaluation.pages.rendering import Context
from evaluation.results.columns import build_run_column, index_by_position
from evaluation.results.dashboard import Dashboard
from evaluation.results.report import CampaignResults
from evaluation.scores.ranking_plot import plot_ranking
from qrelay.estimators.confidence import expected_tau, pairwise_confidence
from qrelay.estimators.estimate import Estimate
from qrelay.relevance import MachineAgreement
from qrelay.wording import count_of

UNCERTAINTY_TITLES = {"unjudged": "On these topics", "topics": "On all possible topics"}


def build_runs_page(dashboard: Dashboard) -> Context:
    results = dashboard.results
    if not results.methods:
        return {
            "scores": DataTable(
                "runs", "Runs", [build_run_column(dashboard)], range(len(results.runs))
            )
        }
    table = dashboard.table
    page: Context = {
        "ranking": plot_ranking(table, results.runs, dashboard.link_run),
        "scores": tabulate_scores(dashboard),
        "pairs": [
            [*compare_pairs(dashboard, source, estimate), expected_tau(estimate)]
            for source, estimate in table.by_uncertainty_source.items()
        ],
    }
    if results.history:
        page["history"] = tabulate_history(results)
    if results.machine_labels:
        page["machine_labels"] = tabulate_machine_labels(results.machine_labels)
        page["machine_agreement"] = describe_agreement(results.machine_labels)
    return page


def compare_pairs(
    dashboard: Dashboard, source: str, estimate: Estimate
) -> tuple[PairsPlot, DataTable]:
    """Plot and tabulate the pairwise confidence under one source of uncertainty."""
    order = dashboard.table.order
    names = [dashboard.results.runs[position].name for position in dashboard.table.runs[order]]
    probabilities = pairwise_confidence(estimate)[np.ix_(order, order)]
    name, title = f"pairs-{source}", UNCERTAINTY_TITLES[source]
    columns = [
        Column("Run", names.__getitem__),
        *(
            Column(run, column.item, SCORE)
            for run, column in zip(names, probabilities.T, strict=True)
        ),
    ]
    return (
        PairsPlot(name, f"Pairwise confidence {title.lower()}", names, probabilities),
        DataTable(f"{name}-table", title, columns, range(len(names))),
    )


def tabulate_scores(dashboard: Dashboard) -> DataTable:
    """Tabulate the runs' scores, best first. Each item is a run's position."""
    table, runs = dashboard.table, dashboard.results.runs
    ranked = table.runs[table.order].tolist()
    ranks = {position: rank for rank, position in enumerate(ranked, 1)}
    columns = [Column("Rank", ranks.get, COUNT), build_run_column(dashboard)]
    for each in dashboard.tables:
        columns.append(
            Column(each.method.measure, index_by_position(each, each.estimate.value), SCORE)
        )
        if each.method == table.method and table.method.has_intervals:
            bounds = zip(each.estimate.low.tolist(), each.estimate.high.tolist(), strict=True)
            intervals = dict(zip(each.runs.tolist(), bounds, strict=True))
            columns.append(IntervalColumn("95% interval", intervals.get, SCORE))
    label = f"Unjudged in top {dashboard.results.cutoff}"
    columns.append(Column(label, lambda position: runs[position].unjudged, SHARE))
    others = [run.position for run in runs if run.position not in ranks]
    return DataTable("scores", "Scores", columns, ranked + others)


def tabulate_history(results: CampaignResults) -> DataTable:
    measure = f"nDCG@{results.cutoff}"
    columns = [
        Column("System", lambda effect: effect.system),
        Column("Kind", lambda effect: effect.kind),
        Column("Topics", lambda effect: effect.topics, COUNT),
        Column(f"RL2 {measure}", lambda effect: effect.without_history, SCORE),
        Column(f"RL3 {measure}", lambda effect: effect.with_history, SCORE),
        Column("Gain", lambda effect: effect.with_history - effect.without_history, "+.3f"),
        Column("Topics better", lambda effect: effect.better, COUNT),
        Column("Topics worse", lambda effect: effect.worse, COUNT),
        Column("p-value (paired t-test)", lambda effect: effect.p_value, SCORE),
    ]
    return DataTable("history", "Effect of using the first query", columns, results.history)


def describe_agreement(agreement: MachineAgreement) -> str:
    compared = f"People have graded {count_of(agreement.compared, 'labelled document')}"
    if agreement.auc is None:
        return f"{compared}, but have not yet found both relevant and non-relevant ones."
    return (
        f"{compared}. The labels' area under the ROC curve is {agreement.auc:.2f}, where "
        "0.5 is random. Labels are an input to the model, and never count as judgments."
    )


def tabulate_machine_labels(agreement: MachineAgreement) -> DataTable:
    return DataTable(
        "machine-labels",
        "Machine labels compared with human grades",
        [
            IntervalColumn("Label range", lambda band: (band.low, band.high), ".3g"),
            Column("Judged", lambda band: band.judged, COUNT),
            Column("Found relevant", lambda band: band.relevant / band.judged, SHARE),
            Column("Mean grade", lambda band: band.mean_grade, ".2f"),
        ],
        agreement.bands,
    )
