"""Tell from a table's first lines how its cells are parted and where its rows begin."""

import re
from collections import Counter
from typing import NamedTuple

from qrelay.formats.io.delimited import split_line
from qrelay.formats.io.fields import Roles, find_roles
from qrelay.formats.tables.numbers import is_number

_DIGIT = re.compile(r"\d")
_DELIMITERS = (";", ",", "|")


class Dialect(NamedTuple):
    # None for any run of spaces and tabs, with no quoting.
    delimiter: str | None
    header: list[str]
    # Lines of title and header, before the first row.
    skipped: int
    # By line number.
    titles: dict[int, list[str]]
    width: int
    first_row: list[str]


def sniff_dialect(lines: list[str], roles: Roles) -> Dialect | None:
    """None if no line is a row of the table."""
    delimiter = _choose_delimiter(lines, roles)
    split = enumerate(split_line(line, delimiter) for line in lines)
    rows = {number: row for number, row in split if any(row)}
    header_line = next((n for n, row in rows.items() if _names_columns(row, roles)), None)
    header = [] if header_line is None else rows[header_line]
    rows = {n: row for n, row in rows.items() if not row[0].startswith("#") and n != header_line}
    data = [row for row in rows.values() if _is_data(row)]
    if header and not data:
        data = list(rows.values())
    if not data:
        return None
    # Of equally common widths the first wins, so put what may be a title last.
    likeliest = sorted(data, key=lambda row: not _DIGIT.search(row[0]))
    width = Counter(map(len, likeliest)).most_common(1)[0][0]
    if width < 3:
        return None
    sound = next(row for row in reversed(data) if len(row) == width)
    topics = Counter(row[0] for row in data)
    first = next(
        number
        for number, row in rows.items()
        if row is sound
        or (header_line is not None and number > header_line)
        or not _is_title(row, sound, topics)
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
    if len(row) < 3 or row[0].isdigit() or _is_data(row):
        return False
    return {"topic", "document"} <= find_roles(row, roles).keys()


def _is_data(row: list[str]) -> bool:
    return len(row) > 2 and any(map(is_number, row[2:]))


def _is_title(line: list[str], sound: list[str], topics: Counter[str]) -> bool:
    """Whether a line above the table may be skipped. A row gone wrong must be refused instead."""
    if line == [str(column) for column in range(len(sound))]:
        return True  # How pandas heads columns that have no names.
    if topics[line[0]] > _is_data(line) or line[0].isdigit():
        return False
    if not any(map(is_number, line)):
        return True
    is_prose = not _DIGIT.search(line[0]) and bool(_DIGIT.search(sound[0]))
    if len(line) != len(sound) or not line[-1]:
        return is_prose
    fits = line[1] == sound[1] if sound[1] in ("0", "Q0") else _DIGIT.search(line[1])
    return is_prose and not fits
