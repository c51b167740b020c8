"""Scores, timings and the log, as CSV."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps

from evaluation.cost.ledger import read_ledger
from evaluation.record import Record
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
    "set_aside": "assessor__is_excluded",
    "simulated": "assessor__is_simulated",
    "submission_id": "submission_id",
}


def as_csv(rows: Callable[[Record], Rows]) -> Callable[[Record], Iterator[str]]:
    return wraps(rows)(lambda record: csv_lines(rows(record)))


@as_csv
def scores(record: Record) -> Rows:
    yield "run", "measure", "estimator", "score", "low", "high", "late"
    runs, _, boards = record.scores
    for board in boards:
        estimate = board.estimate
        for place in board.order:
            run = runs[board.runs[place]]
            value, *ends = (
                round(float(numbers[place]), DECIMALS)
                for numbers in (estimate.value, estimate.low, estimate.high)
            )
            interval = ends if board.method.has_doubt else ["", ""]
            yield run.name, *board.method, value, *interval, run.is_late


@as_csv
def topic_scores(record: Record) -> Rows:
    runs, keys, boards = record.scores
    for board in boards[:1]:
        yield "topic", *(runs[position].name for position in board.runs)
        rows = dict(zip(keys, board.estimate.by_topic.round(DECIMALS).tolist(), strict=True))
        for key in sort_topics(keys):
            yield key, *rows[key]


@as_csv
def timings(record: Record) -> Rows:
    """By topic, with assessors numbered as they appear: neither tells who worked when."""
    yield "topic", "target", "categories", "assessor", "step", "is_judgment", "seconds"
    topics = {topic.pk: topic for topic in record.campaign.topics.all()}
    places = {key: n for n, key in enumerate(sort_topics(t.key for t in topics.values()))}
    ledger = [(topics[stint.topic_id], stint) for stint in read_ledger(record) if stint.topic_id]
    aliases: dict[int, str] = {}
    for topic, stint in sorted(ledger, key=lambda pair: places[pair[0].key]):
        alias = aliases.setdefault(stint.assessor_id, f"A{len(aliases) + 1}")
        categories = "; ".join(map(": ".join, sorted(topic.categories.items())))
        seconds = round(stint.seconds, 2)
        yield topic.key, topic.target, categories, alias, stint.step, stint.is_judgment, seconds


@as_csv
def log(record: Record) -> Rows:
    yield LOG_COLUMNS
    for row in record.log.order_by("pk").values(*LOG_COLUMNS.values()).iterator():
        row["created_at"] = row["created_at"].isoformat(timespec="milliseconds")
        row["subtopics"] = " ".join(row["subtopics"])
        yield [row[field] for field in LOG_COLUMNS.values()]
