"""The page of one topic: each run's score on it, and its judgments."""

from collections.abc import Callable

from evaluation.charts.tables import SCORE, Column, DataTable
from evaluation.pages.rendering import Context
from evaluation.results.columns import build_run_column, index_by_position
from evaluation.results.dashboard import Dashboard
from evaluation.scores.tables import WEIGHTED_MAP, ScoreTable
from evaluation.topics.list_page import NOT_STARTED, describe_state
from judging.budget.spending import topics_under_way
from judging.kinds import kind_of
from judging.log.current import read_topic_judgments
from judging.models import Campaign, Topic


def build_topic_page(dashboard: Dashboard, topic: Topic) -> Context:
    judged_topics = dashboard.results.topics
    row = next((row for row, summary in enumerate(judged_topics) if summary.id == topic.pk), None)
    page: Context = {
        "summary": NOT_STARTED if row is None else judged_topics[row],
        "categories": list(topic.categories.items()),
        "state": describe_state(topic, topics_under_way(dashboard.campaign).contains(topic)),
    }
    if row is not None:
        page["scores"] = tabulate_runs(dashboard, row)
        page["judgments"] = tabulate_judgments(dashboard.campaign, topic)
    return page


def tabulate_runs(dashboard: Dashboard, row: int) -> DataTable:
    scores = {
        table.method.topic_measure: look_up_topic_scores(table, row)
        for table in dashboard.tables
        if table.method.measure != WEIGHTED_MAP
    }
    leading = scores[dashboard.method.topic_measure]
    runs = sorted(range(len(dashboard.results.runs)), key=lambda run: -(leading(run) or 0))
    columns = [build_run_column(dashboard), *(Column(*each, SCORE) for each in scores.items())]
    return DataTable("scores", "Runs on this topic", columns, runs)


def look_up_topic_scores(table: ScoreTable, row: int) -> Callable[[int], float | None]:
    if not table.is_scored[row]:
        return lambda position: None
    return index_by_position(table, table.estimate.by_topic[row])


def tabulate_judgments(campaign: Campaign, topic: Topic) -> DataTable:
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
    columns.append(Column("Assessor", lambda entry: names.get(entry.assessor_id, "Imported")))
    entries = list(read_topic_judgments(topic.pk).official().values())
    return DataTable("judgments", "Current judgments", columns, entries)
