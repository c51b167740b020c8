"""Read topics in any supported format."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from qrelay.data.topics import Topic, canonical_topic
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import is_json
from qrelay.formats.io.mapping import RECORDS, FieldMapping, check_roles, get_sheet, mapping_error
from qrelay.formats.io.opening import open_file
from qrelay.formats.io.record import Record, RecordSource
from qrelay.formats.io.records import map_objects, open_objects
from qrelay.formats.io.text import read_lines
from qrelay.formats.topics.building import TopicBuilder
from qrelay.formats.topics.lines import LAYOUT, open_lines
from qrelay.formats.topics.markup import parse_markup
from qrelay.formats.topics.nesting import (
    Numbered,
    drop_translations,
    split_conversations,
    unwrap_topics,
)
from qrelay.formats.topics.roles import SCHEMA
from qrelay.wording import shorten

T = TypeVar("T")
_MARKUP = "SGML or XML"
# A tag at the very start, or a topic's tag below a title.
_MARKUP_START = re.compile(r"\A\s*<[?!a-z]|^ *<(\?xml|top|topics?|quer(y|ies))[\s>]", re.I | re.M)
_LIST_INDEX = re.compile(r"\.\d")


def read_topics(path: Path, fields: FieldMapping | None = None) -> list[Topic]:
    """Read the topics of a file, in order. An id may be repeated only with the same query.

    `fields` says which field has which role, as in `{"id": "key", "query": "search.text"}`.
    """
    with open_file(path, get_sheet(fields), SCHEMA.option) as file:
        return parse_topics(file, fields)


def parse_topics(file: InputFile, fields: FieldMapping | None) -> list[Topic]:
    found: dict[str, tuple[int, Topic]] = {}
    for record, topic in build_topics(file, open_topic_records(file, fields), fields):
        first_line, first = found.setdefault(canonical_topic(topic.id), (record.line, topic))
        if (first.query, first.reformulation) != (topic.query, topic.reformulation):
            raise file.error(
                f"topic {shorten(topic.id)} has the query {shorten(topic.query)!r}, but "
                f"{shorten(first.query)!r} on line {first_line}. Give each its own id.",
                record.line,
            )
    return [topic for _, topic in found.values()]


def open_topic_records(file: InputFile, fields: FieldMapping | None) -> RecordSource:
    """Detect the format of a file of topics, and open its records."""
    mapped = check_roles(SCHEMA, fields)
    if is_json(file):
        layout, objects = open_objects(file, SCHEMA, fields, max_bytes=limits.TOPIC_FILE_BYTES)
        return RecordSource(layout, _map_nested(file, objects, mapped))
    lines = _list_within_limit(
        file, read_lines(file, limits.DOCUMENT_BYTES, limits.TOPIC_FILE_BYTES)
    )
    if file.converted_from or not _MARKUP_START.search(
        "\n".join(line[:200] for line in lines[:20])
    ):
        return open_lines(file, lines, mapped)
    objects = parse_markup("".join(lines), (fields or {}).get(RECORDS, ""))
    return RecordSource(_MARKUP, _map_nested(file, objects, mapped))


def build_topics(
    file: InputFile, source: RecordSource, fields: FieldMapping | None
) -> Iterator[tuple[Record, Topic]]:
    """Yield each topic, after the record whose roles it was built from."""
    records = _list_within_limit(file, iter(source))
    is_markup = source.layout == _MARKUP
    if not records:
        advice = f"Name the element that holds one with {SCHEMA.option} {RECORDS}=NAME."
        raise file.error(f"holds no topics. {advice if is_markup else LAYOUT}")
    builder = TopicBuilder(file, records, fields or {}, is_markup)
    records = list(map(builder.assign_roles, records))
    if (
        len(records) > 1
        and "query" not in (fields or {})
        and all(r.get("query").isdigit() for r in records)
    ):
        problem = "holds no queries: the field that is read as the query has only numbers."
        raise mapping_error(file, problem, list(records[0].values), SCHEMA)
    return ((record, builder.build(record)) for record in records)


def _map_nested(
    file: InputFile, objects: Iterable[Numbered], mapped: FieldMapping
) -> Iterator[Record]:
    objects = split_conversations(unwrap_topics(objects))
    # A path such as topics.1.title chooses a translation.
    if not any(map(_LIST_INDEX.search, mapped.values())):
        objects = ((line, drop_translations(record)) for line, record in objects)
    return map_objects(file, objects, SCHEMA, mapped)


def _list_within_limit(file: InputFile, items: Iterator[T]) -> list[T]:
    listed = list(islice(items, limits.TOPIC_FILE_LINES + 1))
    if len(listed) > limits.TOPIC_FILE_LINES:
        raise file.error(f"has over {limits.TOPIC_FILE_LINES:,} lines, which is the limit.")
    return listed
