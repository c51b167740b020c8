"""One run: by topic, and against each of the others."""

from typing import NamedTuple

from evaluation.boards import WEIGHTED_MAP, Board, Method
from evaluation.exhibits import COUNT, SCORE, SHARE, Column, Table
from evaluation.pages.dashboard import Dashboard
from evaluation.pages.distribution import distribution_section
from evaluation.pages.runs import DOUBT_TITLES, by_position, run_column
from evaluation.plots.chart import GREY, Axis, Chart, Series
from qrelay.estimators.confidence import pairwise_confidence


class Score(NamedTuple):
    method: Method
    value: float
    low: float
    high: float
    rank: int
    among: int


def run_page(dashboard: Dashboard, position: int) -> dict[str, object]:
    # A late run is missing from the snapshots taken before it came.
    if not dashboard.findings.methods or position >= len(dashboard.findings.runs):
        return {}
    boards = [board for board in dashboard.boards if position in board.runs]
    page: dict[str, object] = {
        "facts": dashboard.findings.runs[position],
        "scores": [score_on(board, position) for board in boards],
        "by_topic": tabulate_topics(dashboard, boards, position),
        **distribution_section(dashboard, position),
    }
    if position in dashboard.board.runs and len(dashboard.board.runs) > 1:
        page["against_mean"] = plot_against_mean(dashboard.board, position)
        page["rivals"] = tabulate_rivals(dashboard, position)
    return page


def score_on(board: Board, position: int) -> Score:
    place, estimate = board.place_of(position), board.estimate
    value, low, high = estimate.value[place], estimate.low[place], estimate.high[place]
    return Score(board.method, value, low, high, board.order.index(place) + 1, len(board.runs))


def tabulate_topics(dashboard: Dashboard, boards: list[Board], position: int) -> Table:
    """Its items are the boards' rows."""
    topics = dashboard.findings.topics
    columns = [
        Column(
            "Topic",
            lambda row: topics[row].key,
            link=lambda row: dashboard.topic_link(topics[row].id),
        ),
        Column("Judged", lambda row: topics[row].judged, COUNT),
    ]
    for board in boards:
        if board.method.measure != WEIGHTED_MAP:
            scores = board.estimate.by_topic[:, board.place_of(position)]
            columns.append(Column(board.method.topic_measure, board.by_row(scores), SCORE))
    return Table("by-topic", "By topic", columns, range(len(topics)))


def plot_against_mean(board: Board, position: int) -> Chart:
    scores, measure = board.own_scores, board.method.topic_measure
    mean, own = scores.mean(axis=1), scores[:, board.place_of(position)]
    diagonal = [0, scores.max(initial=0)]
    return Chart(
        "against-mean",
        "Topic by topic, against all runs",
        Axis(f"Mean {measure} of all runs"),
        Axis(f"{measure} of this run"),
        [Series("", diagonal, diagonal, "dashes", GREY), Series("", mean, own, "dots")],
    )


def tabulate_rivals(dashboard: Dashboard, position: int) -> Table:
    board = dashboard.board
    place, value = board.place_of(position), board.estimate.value
    columns = [
        run_column(dashboard),
        Column("Lead", by_position(board, value[place] - value), "+.3f"),
    ]
    for doubt, estimate in board.doubts.items():
        chances = pairwise_confidence(estimate)[place]
        columns.append(Column(DOUBT_TITLES[doubt], by_position(board, chances), SHARE))
    rivals = [each for each in board.runs[board.order].tolist() if each != position]
    title = f"The chance that it beats each run, by {board.method.measure_in_prose}"
    return Table("rivals", title, columns, rivals)
