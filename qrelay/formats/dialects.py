"""Tell from a table's first lines how its cells are parted and where its rows begin."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from qrelay.formats.columns import Roles, find_roles

# Also a decimal comma, and a session's two grades.
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+|:-?\d+)?")
_DELIMITERS = (";", ",", "|")


class Dialect(NamedTuple):
    # None for any run of spaces and tabs, with no quoting.
    delimiter: str | None
    header: list[str]
    # Lines of title and header, before the first row.
    skipped: int
    titles: list[int]
    width: int
    first_row: list[str]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def split_line(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.split()
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def sniff_dialect(lines: list[str], roles: Roles) -> Dialect | None:
    """None if no line is a row of the table."""
    delimiter = _choose_delimiter(lines, roles)
    rows = [split_line(line, delimiter) for line in lines]
    named = next((n for n, row in enumerate(rows) if _names_columns(row, roles)), None)
    filled = [n for n, row in enumerate(rows) if any(row) and not row[0].startswith("#")]
    data = [n for n in filled if _is_data(rows[n])]
    if named is not None and not _follows_rows(named, rows, data):
        first = next((n for n in filled if n > named), None)
        if first is None:
            return None
        header = rows[named]
        if delimiter is None and header[0] == "#":
            header = header[1:]
        return Dialect(
            delimiter, header, first, [], _commonest_width(rows, data or [first]), rows[first]
        )
    if not data:
        return None
    width = _commonest_width(rows, data)
    numbered = [str(column) for column in range(width)]  # How pandas heads unnamed columns.
    body = [n for n in data if len(rows[n]) == width and (n != filled[0] or rows[n] != numbered)]
    if not body:
        return None
    row = rows[body[0]]
    first = next(n for n in filled if n == body[0] or _is_faulty(rows[n], row, numbered))
    return Dialect(delimiter, [], first, [n + 1 for n in filled if n < first], width, row)


def _choose_delimiter(lines: list[str], roles: Roles) -> str | None:
    lines = [line for line in lines if line.strip()]
    text = "".join(lines)
    options: list[str | None] = [delimiter for delimiter in _DELIMITERS if delimiter in text]
    if "\t" in text and _needs_tabs(lines, roles):
        options.append("\t")
    elif '" ' in text and "\t" not in text:
        options.append(" ")
    if not options:
        return None

    def fit(delimiter: str | None) -> int:
        rows = [split_line(line, delimiter) for line in lines]
        return sum(_is_data(row) or _names_columns(row, roles) for row in rows)

    return max([*options, None], key=fit)


def _needs_tabs(lines: list[str], roles: Roles) -> bool:
    """Tabs count as any white space, unless cells are quoted, or named and not single words."""
    rows = [line.rstrip("\r").split("\t") for line in lines]
    if any(cell.startswith('"') for row in rows for cell in row):
        return True
    named = next((n for n, row in enumerate(rows) if _names_columns(row, roles)), len(rows))
    return any(len(cell.split()) != 1 for row in rows[named:] for cell in row)


def _names_columns(row: list[str], roles: Roles) -> bool:
    return len(row) > 2 and {"topic", "document"} <= find_roles(row, roles).keys()


def _is_data(row: list[str]) -> bool:
    return len(row) > 2 and any(map(is_number, row[2:]))


def _commonest_width(rows: list[list[str]], among: list[int]) -> int:
    return Counter(len(rows[n]) for n in reversed(among)).most_common(1)[0][0] if among else 0


def _follows_rows(named: int, rows: list[list[str]], data: list[int]) -> bool:
    """Whether this header comes after rows of the table, and so cannot be its start."""
    return any(
        n < named and len(rows[n]) == len(rows[named]) and rows[n][0].isdigit() for n in data
    )


def _is_faulty(line: list[str], row: list[str], numbered: list[str]) -> bool:
    """Whether a line above the first sound row is a row gone wrong, not a title to skip."""
    if line == numbered:
        return False
    same_shape = sum(map(bool, line)) == len(row) and any(map(str.isdigit, "".join(line[2:])))
    return (
        line[0] == row[0]
        or (line[0].isdigit() and len(line) > 1)
        or (same_shape and any(map(is_number, line)))
    )
