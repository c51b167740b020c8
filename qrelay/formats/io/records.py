"""Read CSV, TSV, JSON and JSON Lines as one kind of record, whose fields have roles."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from qrelay.formats.io import limits
from qrelay.formats.io.delimited import (
    SAMPLE_LINES,
    Row,
    list_delimiters,
    read_rows,
    sniff_delimiter,
)
from qrelay.formats.io.fields import find_roles, normalise_name
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.headers import find_header, score_row
from qrelay.formats.io.json_records import is_json, is_json_lines, read_records
from qrelay.formats.io.mapping import (
    RECORDS,
    FieldMapping,
    Schema,
    check_roles,
    find_column_groups,
    guess_roles,
    label_columns,
    mapping_error,
    split_field,
)
from qrelay.formats.io.paths import flatten, join_text, select
from qrelay.formats.io.text import read_lines
from qrelay.wording import count_of, shorten

# A mapped field that so many records lack is taken for a mistake.
_SEARCH_RECORDS = 10_000
# Free text, which in the last column of TSV may hold tabs.
_TEXT_ROLES = ("query", "text")
_MAX_STEPS = 20
_LIST_INDEX = re.compile(r"\.\d+\b")


class Record(NamedTuple):
    """A row or an object: the text of its fields, and the names of those that have each role."""

    line: int
    # By name, column number or dotted path.
    values: dict[str, str]
    fields: Mapping[str, tuple[str, ...]]
    # The object as it was parsed. For a row of a table, the same as `values`.
    raw: dict[str, Any]

    def get(self, role: str) -> str:
        """Return the text that has a role, which is empty if no field has it."""
        names = self.fields.get(role, ())
        if len(names) == 1:
            return self.values.get(names[0], "").strip()
        return "\n".join(filter(None, (self.values.get(name, "").strip() for name in names)))

    @property
    def others(self) -> dict[str, str]:
        """The fields that have text but no role."""
        taken = {name for names in self.fields.values() for name in names}
        taken |= {_LIST_INDEX.sub("", name) for name in taken if "." in name}
        return {
            name: text
            for name, text in self.values.items()
            if text and name not in taken and not ("." in name and _is_inside(name, taken))
        }


def _is_inside(path: str, ancestors: set[str]) -> bool:
    steps = path.split(".", _MAX_STEPS)[:-1]
    return not ancestors.isdisjoint(accumulate(steps, "{}.{}".format))


@dataclass(frozen=True)
class RecordSource:
    """The records of a file, which can be read once, and the name of its format."""

    layout: str
    records: Iterable[Record]

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)


def open_records(
    file: InputFile,
    schema: Schema,
    fields: FieldMapping | None = None,
    skip: Callable[[bytes], bool] | None = None,
    max_bytes: int | None = None,
    skip_row: Callable[[str], bool] | None = None,
) -> RecordSource:
    """Open a table or a file of JSON objects.

    `skip` can reject a line of JSON Lines unparsed, and `skip_row` one of TSV by its first cell.
    """
    mapped = check_roles(schema, fields)
    if not is_json(file):
        lines = read_lines(file, limits.DOCUMENT_BYTES, max_bytes)
        sample = list(islice(lines, SAMPLE_LINES))
        delimiter = sniff_delimiter(
            sample, lambda cells: score_row(cells, schema, mapped), list_delimiters(file)
        )
        return open_table_records(file, chain(sample, lines), delimiter, schema, mapped, skip_row)
    layout, objects = open_objects(file, schema, fields, skip, max_bytes)
    return RecordSource(layout, map_objects(file, objects, schema, mapped))


def open_objects(
    file: InputFile,
    schema: Schema,
    fields: FieldMapping | None,
    skip: Callable[[bytes], bool] | None = None,
    max_bytes: int | None = None,
) -> tuple[str, Iterator[tuple[int, dict[str, Any]]]]:
    """Return the name of a JSON file's format, and its objects with their line numbers."""
    layout = file.converted_from or ("JSON Lines" if is_json_lines(file) else "JSON")
    # An object that has a mapped field is a record, not a wrapper around records.
    paths = "+".join(check_roles(schema, fields).values()).split("+")
    keys = {**schema.roles, RECORDS: " ".join(normalise_name(p.split(".")[0]) for p in paths)}
    return layout, read_records(file, keys, skip, max_bytes, (fields or {}).get(RECORDS, ""))


def map_objects(
    file: InputFile,
    objects: Iterable[tuple[int, dict[str, Any]]],
    schema: Schema,
    mapped: FieldMapping,
) -> Iterator[Record]:
    """Make records of nested objects with their line numbers. Each may lack an optional field."""
    paths = {role: tuple(split_field(field, ())) for role, field in mapped.items()}
    unseen = {path: role for role, group in paths.items() for path in group}
    wanted = list(unseen)
    find_fields = lru_cache(64)(lambda names: guess_roles(names, schema, paths))
    names: dict[str, str] = {}
    count = 0
    for count, (line, raw) in enumerate(objects, 1):
        values = flatten(raw)
        if unseen:
            names |= dict.fromkeys(values, "")
        for path in wanted:
            if path not in values and (selected := select(raw, path)):
                values = {**values, path: join_text(selected)}
            if path in values:
                unseen.pop(path, None)
        if unseen and (count == _SEARCH_RECORDS or set(unseen.values()) & set(schema.required)):
            break
        record = Record(line, values, find_fields(tuple(values)), raw)
        _check_required(file, record.fields, list(values), schema, line)
        yield record
    # In a folder with one object in each file, any one may lack an optional field.
    for path, role in sorted(unseen.items(), key=lambda item: item[1] not in schema.required):
        if count > file.is_member or (count and role in schema.required):
            problem = f"has no field {shorten(path)!r} for the {role}."
            raise mapping_error(file, problem, list(names), schema)


def open_table_records(
    file: InputFile,
    lines: Iterable[str],
    delimiter: str,
    schema: Schema,
    mapped: FieldMapping,
    skip: Callable[[str], bool] | None = None,
) -> RecordSource:
    """Open the lines of a table whose delimiter is known."""
    layout = file.converted_from or ("TSV" if delimiter == "\t" else "CSV")
    rows = read_rows(file, lines, delimiter, skip=skip)
    if not (sample := list(islice(rows, SAMPLE_LINES))):
        return RecordSource(layout, [])
    names, first = find_header(sample, schema, mapped)
    if len(names) > limits.TABLE_COLUMNS:
        raise file.error(f"has over {limits.TABLE_COLUMNS:,} columns, which is the limit.")
    labels = label_columns(names)
    fields = find_column_groups(file, names, schema, mapped)
    # Under a header, only the roles of two columns are safe to infer from their order.
    if not any(names) or len(names) == 2:
        fields = _add_roles_by_position(fields, labels, schema)
    _check_required(file, fields, names, schema)
    records = _map_rows(file, chain(sample[first:], rows), delimiter, labels, fields)
    return RecordSource(layout if any(names) else f"{layout} with no header", records)


def _add_roles_by_position(
    fields: dict[str, tuple[str, ...]], labels: list[str], schema: Schema
) -> dict[str, tuple[str, ...]]:
    width = max((width for width in schema.positions if width <= len(labels)), default=0)
    taken = {label for group in fields.values() for label in group}
    positions = schema.positions.get(width, {}).items()
    named = find_roles(labels, schema.roles)
    if any(at in named.values() and named.get(role) != at for role, at in positions):
        return fields
    return {role: (labels[at],) for role, at in positions if labels[at] not in taken} | fields


def _check_required(
    file: InputFile,
    fields: Mapping[str, tuple[str, ...]],
    names: list[str],
    schema: Schema,
    line: int | None = None,
) -> None:
    for role in schema.required:
        if role not in fields:
            where = "this record" if line else "the header" if any(names) else "the table"
            raise mapping_error(file, f"{where} names no {role}.", names, schema, line)


def _map_rows(
    file: InputFile,
    rows: Iterable[Row],
    delimiter: str,
    labels: list[str],
    fields: Mapping[str, tuple[str, ...]],
) -> Iterator[Record]:
    width = len(labels)
    ends_in_text = delimiter == "\t" and any(labels[-1] in fields.get(r, ()) for r in _TEXT_ROLES)
    starts_with_id = fields.get("id") == (labels[0],) != fields.get("query")
    # Empty cells may be left off the end of a row, but not those that it cannot do without.
    needed = [label for role in ("id", *_TEXT_ROLES) for label in fields.get(role, ())]
    min_width = max([min(2, width), *(labels.index(label) + 1 for label in needed)])
    for line, cells in rows:
        if cells[0].startswith("#") and _is_comment(cells, width, starts_with_id):
            continue
        if len(cells) > width and ends_in_text:
            cells[width - 1 :] = ["\t".join(cells[width - 1 :])]
        if len(cells) < min_width or any(cells[width:]):
            raise file.error(
                f"found {count_of(len(cells), 'field')} where other lines have {width}. Look for "
                "a missing value, or put quotation marks around text that holds the separator.",
                line,
            )
        values = dict(zip(labels, cells, strict=False))
        yield Record(line, values, fields, values)


def _is_comment(cells: list[str], width: int, starts_with_id: bool) -> bool:
    """Return whether a row that starts with `#` lacks the shape of the table's other rows."""
    if width > 1 and not any(cells[1:]):
        return len(cells) < width or starts_with_id or cells[0].startswith("# ")
    return starts_with_id and (cells[0] == "#" or cells[0].startswith("# "))
