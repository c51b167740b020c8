"""The CSV exports: scores, timings and the judgment log."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from itertools import compress

from evaluation.cost.time_entries import read_time_entries
from evaluation.scores.campaign_data import CampaignData
from judging.log.current import EXCLUDED
from qrelay.data.topics import sort_topics
from qrelay.formats.writers import csv_lines

Rows = Iterator[Iterable[object]]

# Beyond this, digits differ from one machine's arithmetic to another's.
DECIMALS = 8
LOG_COLUMNS = {
    "time": "created_at",
    "topic": "topic__key",
    "document": "document",
    "assessor": "assessor__name",
    "role": "role",
    "answer": "answer",
    "grade": "grade",
    "first_query_grade": "first_query_grade",
    "subtopics": "subtopics",
    "reason": "reason",
    "note": "note",
    "passage": "passage",
    "origin": "origin",
    "active_seconds": "active_seconds",
    "set_aside": "is_excluded",
    "simulated": "assessor__is_simulated",
    "submission_id": "submission_id",
}


def as_csv(rows: Callable[[CampaignData], Rows]) -> Callable[[CampaignData], Iterator[str]]:
    """Turn a function that yields rows into one that yields CSV lines."""
    return wraps(rows)(lambda data: csv_lines(rows(data)))


@as_csv
def write_scores(data: CampaignData) -> Rows:
    yield "run", "measure", "estimator", "score", "low", "high", "late"
    runs, _, tables = data.scores
    for table in tables:
        estimate = table.estimate
        for index in table.order:
            run = runs[table.runs[index]]
            value, *ends = (
                round(float(numbers[index]), DECIMALS)
                for numbers in (estimate.value, estimate.low, estimate.high)
            )
            interval = ends if table.method.has_intervals else ["", ""]
            yield run.name, *table.method, value, *interval, run.is_late


@as_csv
def write_topic_scores(data: CampaignData) -> Rows:
    """Write the headline's scores by topic. A topic that has none gets no row."""
    runs, keys, tables = data.scores
    for table in tables[:1]:
        yield "topic", *(runs[position].name for position in table.runs)
        scored = compress(keys, table.is_scored)
        rows = dict(zip(scored, table.topic_scores.round(DECIMALS).tolist(), strict=True))
        for key in sort_topics(rows):
            yield key, *rows[key]


@as_csv
def write_timings(data: CampaignData) -> Rows:
    """Write the time entries by topic. Assessors are numbered, and no date is given."""
    yield "topic", "target", "categories", "assessor", "step", "is_judgment", "seconds"
    topics = {topic.pk: topic for topic in data.campaign.topics.all()}
    order = {key: n for n, key in enumerate(sort_topics(t.key for t in topics.values()))}
    time_entries = [
        (topics[entry.topic_id], entry) for entry in read_time_entries(data) if entry.topic_id
    ]
    aliases: dict[int, str] = {}
    for topic, entry in sorted(time_entries, key=lambda pair: order[pair[0].key]):
        alias = aliases.setdefault(entry.assessor_id, f"A{len(aliases) + 1}")
        categories = "; ".join(map(": ".join, sorted(topic.categories.items())))
        seconds = round(entry.seconds, 2)
        yield topic.key, topic.target, categories, alias, entry.step, entry.is_judgment, seconds


@as_csv
def write_log(data: CampaignData) -> Rows:
    yield LOG_COLUMNS
    log = data.log.annotate(is_excluded=EXCLUDED).order_by("pk")
    for row in log.values(*LOG_COLUMNS.values()).iterator():
        row["created_at"] = row["created_at"].isoformat(timespec="milliseconds")
        row["subtopics"] = " ".join(row["subtopics"])
        yield [row[field] for field in LOG_COLUMNS.values()]
