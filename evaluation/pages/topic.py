"""One topic: how each run did on it, and what was judged."""

from collections.abc import Callable

from evaluation.boards import WEIGHTED_MAP, Board
from evaluation.exhibits import SCORE, Column, Table
from evaluation.pages.dashboard import Dashboard
from evaluation.pages.runs import by_position, run_column
from evaluation.pages.topics import NOT_BEGUN, describe_state
from judging.kinds import kind_of
from judging.log.current import read_topic_judgments
from judging.models import Campaign, Topic


def topic_page(dashboard: Dashboard, topic: Topic) -> dict[str, object]:
    counted = dashboard.findings.topics
    row = next((row for row, facts in enumerate(counted) if facts.id == topic.pk), None)
    page: dict[str, object] = {
        "facts": NOT_BEGUN if row is None else counted[row],
        "categories": list(topic.categories.items()),
        "state": describe_state(topic, row is not None),
    }
    if row is not None:
        page["scores"] = tabulate_runs(dashboard, row)
        page["judgments"] = tabulate_judgments(dashboard.campaign, topic)
    return page


def tabulate_runs(dashboard: Dashboard, row: int) -> Table:
    scores = {
        board.method.topic_measure: scores_on_topic(board, row)
        for board in dashboard.boards
        if board.method.measure != WEIGHTED_MAP
    }
    leading = scores[dashboard.method.topic_measure]
    runs = sorted(range(len(dashboard.findings.runs)), key=lambda run: -(leading(run) or 0))
    columns = [run_column(dashboard), *(Column(*each, SCORE) for each in scores.items())]
    return Table("scores", "Runs on this topic", columns, runs)


def scores_on_topic(board: Board, row: int) -> Callable[[int], float | None]:
    if not board.scored[row]:
        return lambda position: None
    return by_position(board, board.estimate.by_topic[row])


def tabulate_judgments(campaign: Campaign, topic: Topic) -> Table:
    names = dict(campaign.members.values_list("pk", "name"))

    def describe(grade: int | None) -> str:
        return "Cannot judge" if grade is None else f"{grade} · {campaign.grade_labels[grade]}"

    columns = [
        Column("Document", lambda entry: entry.document),
        Column("Grade", lambda entry: describe(entry.grade)),
    ]
    if kind_of(campaign).has_reformulation:
        columns.append(Column("For the first query", lambda entry: entry.first_query_grade, "d"))
    if kind_of(campaign).has_subtopics:
        columns.append(Column("Subtopics", lambda entry: ", ".join(entry.subtopics)))
    columns.append(Column("By", lambda entry: names.get(entry.assessor_id, "Imported")))
    entries = list(read_topic_judgments(topic.pk).official().values())
    return Table("judgments", "Grades that count", columns, entries)
