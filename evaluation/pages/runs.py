"""All runs side by side."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.boards import Board
from evaluation.exhibits import COUNT, SCORE, SHARE, Column, Table
from evaluation.findings import Findings
from evaluation.pages.dashboard import Dashboard
from evaluation.plots.pairs import PairsPlot
from evaluation.plots.ranking import rank_runs
from qrelay.estimators.confidence import expected_tau, pairwise_confidence
from qrelay.estimators.estimate import Estimate
from qrelay.relevance import MachineAgreement
from qrelay.wording import count_of

DOUBT_TITLES = {"unjudged": "Despite unjudged documents", "topics": "On other topics"}


def runs_page(dashboard: Dashboard) -> dict[str, object]:
    findings = dashboard.findings
    if not findings.methods:
        return {"scores": Table("runs", "Runs", [run_column(dashboard)], range(len(findings.runs)))}
    board = dashboard.board
    page: dict[str, object] = {
        "ranking": rank_runs(board, findings.runs, dashboard.run_link),
        "scores": tabulate_scores(dashboard),
        "pairs": [
            [*compare_pairs(dashboard, doubt, estimate), expected_tau(estimate)]
            for doubt, estimate in board.doubts.items()
        ],
    }
    if findings.history:
        page["history"] = tabulate_history(findings)
    if findings.machine_labels:
        page["machine_labels"] = tabulate_machine_labels(findings.machine_labels)
        page["machine_agreement"] = describe_agreement(findings.machine_labels)
    return page


def compare_pairs(dashboard: Dashboard, doubt: str, estimate: Estimate) -> tuple[PairsPlot, Table]:
    order = dashboard.board.order
    names = [dashboard.findings.runs[position].name for position in dashboard.board.runs[order]]
    chances = pairwise_confidence(estimate)[np.ix_(order, order)]
    name, title = f"pairs-{doubt}", DOUBT_TITLES[doubt]
    columns = [
        Column("Run", names.__getitem__),
        *(Column(run, column.item, SCORE) for run, column in zip(names, chances.T, strict=True)),
    ]
    return (
        PairsPlot(name, f"Row beats column, {title.lower()}", names, chances),
        Table(f"{name}-table", title, columns, range(len(names))),
    )


def tabulate_scores(dashboard: Dashboard) -> Table:
    """Its items are the runs' positions."""
    board, runs = dashboard.board, dashboard.findings.runs
    ranked = board.runs[board.order].tolist()
    ranks = {position: rank for rank, position in enumerate(ranked, 1)}
    columns = [Column("Rank", ranks.get, COUNT), run_column(dashboard)]
    for each in dashboard.boards:
        columns.append(Column(each.method.measure, by_position(each, each.estimate.value), SCORE))
        if each.method == board.method and board.method.has_doubt:
            columns.append(Column("from", by_position(each, each.estimate.low), SCORE))
            columns.append(Column("to", by_position(each, each.estimate.high), SCORE))
    label = f"Unjudged in top {dashboard.findings.cutoff}"
    columns.append(Column(label, lambda position: runs[position].unjudged, SHARE))
    others = [run.position for run in runs if run.position not in ranks]
    return Table("scores", "Scores", columns, ranked + others)


def run_column(dashboard: Dashboard) -> Column:
    runs = dashboard.findings.runs
    return Column(
        "Run",
        lambda position: runs[position].name,
        link=dashboard.run_link,
        badge=lambda position: "late" if runs[position].is_late else "",
    )


def by_position(
    board: Board, values: NDArray[np.float64] | Sequence[float]
) -> Callable[[int], float | None]:
    """Looks up a run's value. A board need not hold every run."""
    return dict(zip(board.runs.tolist(), map(float, values), strict=True)).get


def tabulate_history(findings: Findings) -> Table:
    measure = f"nDCG@{findings.cutoff}"
    columns = [
        Column("System", lambda effect: effect.system),
        Column("Kind", lambda effect: effect.kind),
        Column("Topics", lambda effect: effect.topics, COUNT),
        Column(f"RL2 {measure}", lambda effect: effect.without_history, SCORE),
        Column(f"RL3 {measure}", lambda effect: effect.with_history, SCORE),
        Column("Gain", lambda effect: effect.with_history - effect.without_history, "+.3f"),
        Column("Topics better", lambda effect: effect.better, COUNT),
        Column("Topics worse", lambda effect: effect.worse, COUNT),
        Column("p, paired t-test", lambda effect: effect.p_value, SCORE),
    ]
    return Table("history", "Did knowing the first query help?", columns, findings.history)


def describe_agreement(agreement: MachineAgreement) -> str:
    compared = f"People have graded {count_of(agreement.compared, 'labelled document')}"
    if agreement.auc is None:
        return f"{compared}, but have yet to find both relevant ones and others."
    return (
        f"{compared}. A relevant one has the higher label {agreement.auc:.0%} of the time, where "
        "50% would be useless. Labels inform the model and never count as judgments."
    )


def tabulate_machine_labels(agreement: MachineAgreement) -> Table:
    return Table(
        "machine-labels",
        "Machine labels against people's grades",
        [
            Column("Label from", lambda band: band.low, ".3g"),
            Column("to", lambda band: band.high, ".3g"),
            Column("Judged", lambda band: band.judged, COUNT),
            Column("Found relevant", lambda band: band.relevant / band.judged, SHARE),
            Column("Mean grade", lambda band: band.mean_grade, ".2f"),
        ],
        agreement.bands,
    )
