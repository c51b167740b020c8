"""The page that lists the topics, and compares their hardness with their scores."""

from itertools import compress

from evaluation.charts.chart import Axis, Chart, Series
from evaluation.charts.tables import COUNT, SCORE, Column, DataTable
from evaluation.pages.rendering import Context
from evaluation.results.dashboard import Dashboard
from evaluation.results.report import TopicSummary
from judging.budget.spending import topics_under_way
from judging.models import Topic

ORDERS = {
    "opening": ("Judging order", ("-is_selected", "position")),
    "hardest": ("Hardest first", ("-hardness", "pk")),
    "easiest": ("Easiest first", ("hardness", "pk")),
    "file": ("File order", ("pk",)),
}
NOT_STARTED = TopicSummary(0, "", 0, judged=0, relevant=0)


def build_topics_page(dashboard: Dashboard) -> Context:
    asked = dashboard.read_parameter("order")
    order = asked if asked in ORDERS else next(iter(ORDERS))
    page: Context = {
        "orders": [(name, label, name == order) for name, (label, _) in ORDERS.items()],
        "topics": tabulate_topics(dashboard, order),
    }
    if dashboard.results.correlations:
        page["hardness_plot"] = plot_hardness(dashboard)
        page["correlations"] = tabulate_correlations(dashboard)
    return page


def tabulate_topics(dashboard: Dashboard, order: str) -> DataTable:
    results = dashboard.results
    under_way = set(topics_under_way(dashboard.campaign).values_list("pk", flat=True))
    summaries = {topic.id: topic for topic in results.topics}
    topics = dashboard.campaign.topics.order_by(*ORDERS[order][1])
    if search := dashboard.read_parameter("search"):
        topics = topics.filter(query__icontains=search) | topics.filter(key=search)
    columns = [
        Column("Topic", lambda topic: topic.key, link=lambda topic: dashboard.link_topic(topic.pk)),
        Column("Query", lambda topic: topic.query),
        Column("Categories", lambda topic: ", ".join(topic.categories.values())),
        Column("State", lambda topic: describe_state(topic, topic.pk in under_way)),
        Column("Hardness", lambda topic: topic.hardness, ".2f"),
        Column("Target", lambda topic: topic.target + topic.top_up, COUNT),
        Column("Judged", lambda topic: summaries.get(topic.pk, NOT_STARTED).judged, COUNT),
        Column("Relevant", lambda topic: summaries.get(topic.pk, NOT_STARTED).relevant, COUNT),
    ]
    if results.methods:
        table = dashboard.headline
        means = dict(
            zip(
                compress(summaries, table.is_scored),
                table.topic_scores.mean(axis=1).tolist(),
                strict=True,
            )
        )
        label = f"Mean {table.method.topic_measure}"
        columns.append(Column(label, lambda topic: means.get(topic.pk), SCORE))
    return DataTable("topics", "All topics" if not search else "Topics found", columns, topics)


def describe_state(topic: Topic, is_under_way: bool) -> str:
    if topic.finished_at:
        return "Finished"
    if is_under_way:
        return "In progress"
    return "Waiting" if topic.is_selected else "Not selected"


def plot_hardness(dashboard: Dashboard) -> Chart:
    table = dashboard.headline
    hardness = [topic.hardness for topic in compress(dashboard.results.topics, table.is_scored)]
    return Chart(
        "hardness",
        f"Mean {table.method.topic_measure} by topic hardness",
        Axis("Hardness: divergence among the runs"),
        Axis(f"Mean {table.method.topic_measure} of all runs", includes=(0,)),
        [Series("", hardness, table.topic_scores.mean(axis=1), "dots")],
    )


def tabulate_correlations(dashboard: Dashboard) -> DataTable:
    """Tabulate the correlations. Each item is the number of runs used to predict hardness."""
    correlations = dashboard.results.correlations
    columns = [Column("Runs used", int, COUNT)]
    for against in dict.fromkeys(each.against for each in correlations):
        found = [each for each in correlations if each.against == against]
        columns += [
            Column(f"Rho ({against})", {each.runs: each.rho for each in found}.get, ".2f"),
            Column(f"Tau ({against})", {each.runs: each.tau for each in found}.get, ".2f"),
        ]
    sizes = sorted({each.runs for each in correlations})
    return DataTable(
        "hardness-correlations", "Correlation of hardness with low scores", columns, sizes
    )
