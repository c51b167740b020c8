"""Read topics in any supported format."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from qrelay.data.topics import Subtopic, Topic, canonical_topic
from qrelay.formats.io import limits
from qrelay.formats.io.fields import TOPIC_ROLES
from qrelay.formats.io.files import InputFile, open_file
from qrelay.formats.io.json_records import Record, as_text, is_json, read_records
from qrelay.formats.io.text import clean_text, read_lines
from qrelay.formats.topics.delimited import LAYOUT, build_topic, parse_topic_table
from qrelay.formats.topics.markup import parse_markup
from qrelay.wording import shorten


def read_topics(path: Path) -> list[Topic]:
    """Read the topics of a file, in order. An id may be repeated only with the same query."""
    with open_file(path) as file:
        found: dict[str, tuple[int, Topic]] = {}
        for line, topic in _parse_topics(file):
            topic = _check_topic(file, line, topic)
            first_line, first = found.setdefault(canonical_topic(topic.id), (line, topic))
            if (first.query, first.reformulation) != (topic.query, topic.reformulation):
                raise file.error(
                    f"topic {shorten(topic.id)} has the query {shorten(topic.query)!r}, but "
                    f"{shorten(first.query)!r} on line {first_line}. Give each its own id.",
                    line,
                )
        if not found:
            raise file.error(f"holds no topics. {LAYOUT}")
        return [topic for _, topic in found.values()]


def _parse_topics(file: InputFile) -> Iterator[tuple[int, Topic]]:
    if is_json(file):
        records = read_records(file, TOPIC_ROLES, max_bytes=limits.TOPIC_FILE_BYTES)
        return ((line, _convert_record(record)) for line, record in records)
    unread = map(clean_text, read_lines(file, limits.DOCUMENT_BYTES, limits.TOPIC_FILE_BYTES))
    lines = list(islice(unread, limits.TOPIC_FILE_LINES))
    if next(unread, None):
        raise file.error(f"has over {limits.TOPIC_FILE_LINES:,} lines, which is the limit.")
    if any(line.lstrip().startswith("<") for line in lines[:20]):
        return parse_markup("".join(lines))
    return parse_topic_table(file, lines)


def _convert_record(record: Record) -> Topic:
    fields = {
        clean_text(name): clean_text(as_text(value)).strip() for name, value in record.items()
    }
    fields.pop("subtopics", None)
    topic = build_topic(fields)
    if isinstance(categories := record.get("categories"), dict):
        topic.categories.update(
            {clean_text(k): clean_text(as_text(v)) for k, v in categories.items()}
        )
    listed = record.get("subtopics")
    items = enumerate(listed if isinstance(listed, list) else [], 1)
    return replace(
        topic, subtopics=tuple(_convert_subtopic(position, item) for position, item in items)
    )


def _convert_subtopic(position: int, item: object) -> Subtopic:
    fields = item if isinstance(item, dict) else {"text": item}
    return Subtopic(
        clean_text(as_text(fields.get("id", position))), clean_text(as_text(fields.get("text")))
    )


def _check_topic(file: InputFile, line: int, topic: Topic) -> Topic:
    if not topic.id.strip():
        raise file.error("this topic has no id. Give it one, in a field named id.", line)
    if not topic.query:
        raise file.error(f"topic {shorten(topic.id)} has no query. Add it.", line)
    return replace(topic, id=topic.id.strip())
