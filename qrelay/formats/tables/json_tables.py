"""Lay out the JSON forms of runs and judgments as rows, one for each topic and document.

The forms are `{topic: {document: number}}`, an object for each pair, and an object for each topic
that lists its documents, as Elasticsearch and OpenSearch keep ratings.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from typing import Any, NamedTuple

from qrelay.formats.io import limits
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import Record, is_json_lines, parse_json, transpose
from qrelay.formats.io.mapping import RECORDS, FieldMapping, Schema, check_roles, match_field
from qrelay.formats.io.paths import flatten, join_text, select
from qrelay.formats.io.text import read_lines
from qrelay.wording import shorten

# Where Elasticsearch's _rank_eval and OpenSearch's Search Relevance Workbench list their queries.
_ENGINE_PATHS = ("requests", "judgmentRatings", "hits.hits._source.judgmentRatings")
# The rows whose fields are taken as the table's columns.
_SAMPLE_ROWS = 1000


class JsonRows(NamedTuple):
    """A table's names and numbered rows, with the mapping that applies to those names."""

    format: str
    names: list[str]
    rows: Iterator[tuple[int, Sequence[str]]]
    fields: FieldMapping


def read_json_rows(file: InputFile, schema: Schema, fields: FieldMapping) -> JsonRows:
    """Read JSON or JSON Lines. A nested field is named by its dotted path."""
    values = _read_values(file)
    head = list(islice(values, 2))
    is_one_value = len(head) == 1
    if is_one_value and not fields and _is_table(head[0][1], schema):
        return JsonRows("JSON", list(schema.required), _list_rows(head[0][1]), {})
    flattener = _Flattener(file, schema, fields)
    pairs = (
        (0 if is_one_value else line, pair)
        for line, value in chain(head, values)
        for pair in flattener.list_pairs(value)
    )
    sample = list(islice(pairs, _SAMPLE_ROWS))
    names = list(dict.fromkeys(name for _, pair in sample for name in pair))
    rows = (
        (line, [pair.get(name, "").strip() for name in names])
        for line, pair in chain(sample, pairs)
    )
    return JsonRows("JSON" if is_one_value else "JSON Lines", names, rows, flattener.map(names))


def _read_values(file: InputFile) -> Iterator[tuple[int, Any]]:
    def reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> Record:
        if len(record := dict(pairs)) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise file.error(f"{shorten(key)!r} is a key twice in one object. Keep one.")
        return record

    # Numbers stay text, since they may be ids.
    decoder = json.JSONDecoder(
        object_pairs_hook=reject_duplicate_keys, parse_float=str, parse_int=str, parse_constant=str
    )
    has_lines = is_json_lines(file)
    lines = read_lines(file, limits.JSON_BYTES, limits.JSON_BYTES)
    for number, text in enumerate(lines if has_lines else ["".join(lines)], 1):
        if text.strip():
            yield number, parse_json(file, text, number, decoder)


class _Flattener:
    """Finds the pairs of topic and document in parsed JSON."""

    def __init__(self, file: InputFile, schema: Schema, fields: FieldMapping) -> None:
        self.file, self.schema = file, schema
        self.mapped, self.path = check_roles(schema, fields), fields.get(RECORDS, "")
        # The key under which a topic's object lists its documents, once one is found.
        self.list_key = ""

    def list_pairs(self, value: Any) -> Iterator[dict[str, str]]:
        if not self.path and _is_table(value, self.schema):
            names = self.schema.required
            yield from (dict(zip(names, cells, strict=True)) for _, cells in _list_rows(value))
            return
        for record in self._find_records(value):
            if not isinstance(record, dict):
                raise self.file.error(f"found {shorten(repr(record))}, not a JSON object.")
            yield from self._read_record(record)

    def map(self, names: list[str]) -> FieldMapping:
        """Find each role's field. That of a listed document may be known by its last step."""
        prefix = f"{self.list_key}."
        inner = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
        mapped = {
            role: field if field in names or not match_field(field, inner) else prefix + field
            for role, field in self.mapped.items()
        }
        guessed = {r: prefix + inner[at] for r, at in find_roles(inner, self.schema.roles).items()}
        if inner and "id" in names and not find_roles(names, {"id": self.schema.roles["topic"]}):
            guessed.setdefault("topic", "id")
        return {r: name for r, name in guessed.items() if name not in mapped.values()} | mapped

    def _find_records(self, value: Any) -> list[Any]:
        if self.path:
            if not (records := select(value, self.path)):
                raise self.file.error(f"has no records at {shorten(self.path)!r}. Check that path.")
            return records
        if not isinstance(value, dict):
            return value if isinstance(value, list) else [value]
        if (rows := transpose(value)) and _names_pair(value, self.schema):
            return rows
        if not (keys := _find_lists(value)) and not isinstance(value.get("hits"), dict):
            return [value]
        for path in _ENGINE_PATHS:
            if records := select(value, path):
                return records
        if self._is_keyed_by_topic(value, keys):
            return [{"topic": topic, "documents": listed} for topic, listed in value.items()]
        has_topic = (
            select(value, self.mapped["topic"])
            if "topic" in self.mapped
            else find_roles(value, {"topic": f"{self.schema.roles['topic']} id"})
        )
        return value[keys[0]] if len(keys) == 1 and not has_topic else [value]

    def _is_keyed_by_topic(self, value: Record, keys: list[str]) -> bool:
        """Return whether an object is `{topic: [document, ...]}`, with an object per document."""
        if "topic" in self.mapped or not keys or any(type(v) is not list for v in value.values()):
            return False
        first = value[keys[0]][0]
        return not _find_lists(first) and "topic" not in find_roles(first, self.schema.roles)

    def _read_record(self, record: Record) -> Iterator[dict[str, str]]:
        keys = (key for key in _find_lists(record) if self._lists_documents(record, key))
        key = self.list_key = self.list_key or next(keys, "")
        if not key:
            # With an empty list, this may be a topic that has no documents.
            if [] not in record.values() or self._is_pair(record):
                paths = (path for path in self.mapped.values() if "." in path)
                found = {path: join_text(each) for path in paths if (each := select(record, path))}
                yield flatten(record) | found
            return
        shared = flatten({name: value for name, value in record.items() if name != key})
        if len(shared) > limits.TABLE_COLUMNS:
            raise self.file.error(f"has over {limits.TABLE_COLUMNS:,} fields, which is the limit.")
        for item in select(record, key):
            yield shared | flatten({key: item})

    def _lists_documents(self, record: Record, key: str) -> bool:
        item, roles = record[key][0], self.schema.roles
        if field := self.mapped.get("document"):
            return bool(select(item, field.removeprefix(f"{key}.")))
        is_whole = set(self.schema.required) <= find_roles(record, roles).keys()
        return not is_whole and "document" in find_roles(item, roles)

    def _is_pair(self, record: Record) -> bool:
        if field := self.mapped.get("document"):
            return bool(select(record, field))
        return _names_pair(record, self.schema)


def _list_rows(table: dict[str, Record]) -> Iterator[tuple[int, Sequence[str]]]:
    def list_cells(topic: str, values: Record) -> Iterator[Sequence[str]]:
        texts = [text if type(text) is str else join_text([text]) for text in values.values()]
        return zip(repeat(topic.strip()), values, texts)

    return zip(repeat(0), chain.from_iterable(starmap(list_cells, table.items())))


def _names_pair(record: Record, schema: Schema) -> bool:
    """Return whether an object's keys name a topic and a document."""
    return {"topic", "document"} <= find_roles(islice(record, 50), schema.roles).keys()


def _is_table(value: Any, schema: Schema) -> bool:
    """Return whether a value is `{topic: {document: number}}`, and not pandas' named columns."""
    is_nested = isinstance(value, dict) and all(
        isinstance(inner, dict) and {dict, list}.isdisjoint(map(type, inner.values()))
        for inner in value.values()
    )
    return is_nested and not _names_pair(value, schema)


def _find_lists(record: Record) -> list[str]:
    """List the keys that hold lists of objects."""
    return [k for k, v in record.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
