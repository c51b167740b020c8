"""Detect a table's delimiter, header and first row from its first lines."""

import re
from collections import Counter
from typing import NamedTuple

from qrelay.formats.io.delimited import split_line
from qrelay.formats.io.fields import Roles, find_roles
from qrelay.formats.tables.numbers import is_number

_DIGIT = re.compile(r"\d")
_DELIMITERS = (";", ",", "|")


class Dialect(NamedTuple):
    """How a table's text is laid out."""

    # None for any run of spaces and tabs, with no quoting.
    delimiter: str | None
    header: list[str]
    # The number of title and header lines before the first row.
    skipped: int
    # The skipped title rows, by line number.
    titles: dict[int, list[str]]
    width: int
    first_row: list[str]


def sniff_dialect(lines: list[str], roles: Roles) -> Dialect | None:
    """Detect the dialect of a sample of lines. Returns None if none of them is a data row."""
    delimiter = _choose_delimiter(lines, roles)
    split = enumerate(split_line(line, delimiter) for line in lines)
    rows = {number: row for number, row in split if any(row)}
    header_line = next((n for n, row in rows.items() if _is_header(row, roles)), None)
    header = [] if header_line is None else rows[header_line]
    rows = {n: row for n, row in rows.items() if not row[0].startswith("#") and n != header_line}
    data = [row for row in rows.values() if _is_data(row)]
    if header and not data:
        data = list(rows.values())
    if not data:
        return None
    # Ties between widths go to the first row, so put possible titles last.
    candidates = sorted(data, key=lambda row: not _DIGIT.search(row[0]))
    width = Counter(map(len, candidates)).most_common(1)[0][0]
    if width < 3:
        return None
    typical = next(row for row in reversed(data) if len(row) == width)
    topics = Counter(row[0] for row in data)
    first = next(
        number
        for number, row in rows.items()
        if row is typical
        or (header_line is not None and number > header_line)
        or not _is_title(row, typical, topics)
    )
    titles = {number + 1: row for number, row in rows.items() if number < first}
    first_row = next(row for n, row in rows.items() if n >= first and len(row) == width)
    header = header[1:] if delimiter is None and header[:1] == ["#"] else header
    is_above = header_line is not None and header_line < first
    return Dialect(delimiter, header if is_above else [], first, titles, width, first_row)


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

    def count_parsed_rows(delimiter: str | None) -> int:
        rows = [split_line(line, delimiter) for line in lines]
        return sum(_is_data(row) or _is_header(row, roles) for row in rows)

    return max([*options, None], key=count_parsed_rows)


def _needs_tabs(lines: list[str], roles: Roles) -> bool:
    """Return whether tabs must be the only delimiter, rather than any whitespace.

    They must if cells are quoted, or if cells under a header are empty or contain spaces.
    """
    rows = [line.rstrip("\r").split("\t") for line in lines]
    if any(cell.startswith('"') for row in rows for cell in row):
        return True
    named = next((n for n, row in enumerate(rows) if _is_header(row, roles)), len(rows))
    return any(len(cell.split()) != 1 for row in rows[named:] for cell in row)


def _is_header(row: list[str], roles: Roles) -> bool:
    if len(row) < 3 or row[0].isdigit() or _is_data(row):
        return False
    return {"topic", "document"} <= find_roles(row, roles).keys()


def _is_data(row: list[str]) -> bool:
    return len(row) > 2 and any(map(is_number, row[2:]))


def _is_title(line: list[str], typical: list[str], topics: Counter[str]) -> bool:
    """Return whether a line above the table is a title, not a malformed row to be refused."""
    if line == [str(column) for column in range(len(typical))]:
        return True  # The header that pandas writes for unnamed columns.
    if topics[line[0]] > _is_data(line) or line[0].isdigit():
        return False
    if not any(map(is_number, line)):
        return True
    is_prose = not _DIGIT.search(line[0]) and bool(_DIGIT.search(typical[0]))
    if len(line) != len(typical) or not line[-1]:
        return is_prose
    matches_typical = line[1] == typical[1] if typical[1] in ("0", "Q0") else _DIGIT.search(line[1])
    return is_prose and not matches_typical
