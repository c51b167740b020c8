"""Read CSV, TSV, JSON and JSON Lines as one kind of record, whose fields have roles."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from qrelay.formats.io import limits
from qrelay.formats.io.delimited import SAMPLE_LINES, list_delimiters, sniff_delimiter
from qrelay.formats.io.fields import normalise_name
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.headers import score_row
from qrelay.formats.io.json_records import is_json, is_json_lines, read_records
from qrelay.formats.io.mapping import (
    RECORDS,
    FieldMapping,
    Schema,
    check_roles,
    guess_roles,
    mapping_error,
    split_field,
)
from qrelay.formats.io.paths import flatten, join_text, select
from qrelay.formats.io.record import Record, RecordSource, check_required
from qrelay.formats.io.table_records import open_table_records
from qrelay.formats.io.text import read_lines
from qrelay.wording import shorten

# A mapped field that so many records lack is taken for a mistake.
_SEARCH_RECORDS = 10_000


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
        check_required(file, record.fields, list(values), schema, line)
        yield record
    # In a folder with one object in each file, any one may lack an optional field.
    for path, role in sorted(unseen.items(), key=lambda item: item[1] not in schema.required):
        if count > file.is_member or (count and role in schema.required):
            problem = f"has no field {shorten(path)!r} for the {role}."
            raise mapping_error(file, problem, list(names), schema)
