"""Find the header and the first row of a table of text, such as topics or documents."""

import re
from collections import Counter
from typing import NamedTuple

from qrelay.formats.io.delimited import Row
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.mapping import FieldMapping, Schema, match_field, split_field

_SEARCH_ROWS = 10
_LONGEST_NAME = 60
_ID = re.compile(r"[^\s;,|]+")
_NAME = re.compile(r"|[^\W\d]\w*(?:[ ./-]\w+){0,2}")
_ID_NAME = re.compile(r"(?i)(?<![a-z])(id|no|nr|key|code|number|sku)$")
_DIGIT = re.compile(r"\d")


class Header(NamedTuple):
    """The names of a table's columns, which are blank if it has none, and its first row's index."""

    names: list[str]
    first_row: int


def score_row(cells: list[str], schema: Schema, mapped: FieldMapping) -> int:
    """Say how much some cells look like a header or a record, for choosing a delimiter."""
    if is_header(cells, schema, mapped):
        return 1000
    return 3 if _ID.fullmatch(cells[0]) else 1


def find_header(sample: list[Row], schema: Schema, mapped: FieldMapping) -> Header:
    """Find the header among the first rows, skipping titles and comments."""
    rows = [cells for _, cells in sample]
    for index, cells in enumerate(rows[:_SEARCH_ROWS]):
        if is_header(cells, schema, mapped):
            return Header([cells[0].lstrip("# "), *cells[1:]], index + 1)
    first = next((n for n, cells in enumerate(rows[:_SEARCH_ROWS]) if not _is_title(cells)), 0)
    if _is_unknown_header(rows[first], rows[first + 1 :], schema):
        return Header(rows[first], first + 1)
    widths = Counter(len(cells) for cells in rows[first:] if not _is_title(cells))
    width = max(widths, key=widths.__getitem__, default=1)
    # pandas numbers the columns that have no names.
    return Header([""] * width, first + (rows[first] == list(map(str, range(max(2, width))))))


def is_header(cells: list[str], schema: Schema, mapped: FieldMapping) -> bool:
    """Return whether a row has the names that are mapped, or else the usual names of two roles."""
    names = [cell[:_LONGEST_NAME] for cell in cells]
    parts = [part for field in mapped.values() for part in split_field(field, cells)]
    if named := [part for part in parts if not part.isdecimal()]:
        return any(cells[1:]) and all(match_field(part, cells) for part in named)
    roles = find_roles(names, schema.roles)
    is_id = _DIGIT.search(cells[0]) and 0 not in roles.values()
    return len(set(roles.values())) > 1 and roles.keys() >= set(schema.required) and not is_id


def _is_title(cells: list[str]) -> bool:
    if cells[0] == "#" or cells[0].startswith("# "):
        return True
    return not any(cells[1:]) and not re.match(r"\d+(\s|$)", cells[0])


def _is_unknown_header(cells: list[str], below: list[list[str]], schema: Schema) -> bool:
    """Return whether a row is a header that names only some roles, or none."""
    if _DIGIT.search(cells[0]):
        return False
    if find_roles([cell[:_LONGEST_NAME] for cell in cells], schema.roles):
        return True
    if not below or not all(map(_NAME.fullmatch, cells)):
        return False
    # As in "intro, Ash oars", a few words may as well be a record's text.
    if any(" " in cell for cell in cells) and not any(map(_ID_NAME.search, cells)):
        return False
    # A word above a column of numbers names that column.
    columns = zip(cells, *below, strict=False)
    return any(
        not _DIGIT.search(name) and all(_DIGIT.search(c) and _ID.fullmatch(c) for c in column)
        for name, *column in columns
    )
