"""Detect a table's delimiter, header and first row from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from qrelay.formats.io.delimited import sniff_delimiter, split_line
from qrelay.formats.io.fields import Roles, find_roles
from qrelay.formats.tables.numbers import is_number

# Says whether a cell could be a score, a rank or a grade.
IsValue = Callable[[str], bool]
_DIGIT = re.compile(r"\d")
# A line that starts with a topic, a space and column 2, whatever separates its other cells.
_SPACED_COLUMNS = re.compile(r"\S+ +(Q0|0)\s|\S*\d\S* +[\d.]+\s")
# Qrels or a run with a tab before column 2, as they are written if a topic id has a space.
_TABBED_COLUMNS = re.compile(r"[^\t]+\t(Q0\t|0\t\S+\t\S+\s*$)")


class Dialect(NamedTuple):
    """How a table's text is laid out."""

    # None for any run of spaces and tabs, with no quoting.
    delimiter: str | None
    header: list[str]
    # The number of title and header lines before the first row.
    skipped: int
    # The skipped title rows, by line number.
    titles: Mapping[int, list[str]]
    # The first rows that have the table's width.
    rows: Sequence[Sequence[str]]

    @property
    def first_row(self) -> Sequence[str]:
        return self.rows[0]

    @property
    def width(self) -> int:
        return len(self.first_row)

    @property
    def names(self) -> list[str]:
        """The columns' names: the header, or else a title of the same width, or else blanks."""
        titles = (title for title in reversed([*self.titles.values()]) if title[-1])
        return self.header or next((t for t in titles if len(t) == self.width), [""] * self.width)

    def get_column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    @property
    def starts_with_query(self) -> bool:
        """Whether the header says that the first column holds queries, not ids."""
        return bool(find_roles(self.header[:1], {"query": "query querytext"}))


def split_row(line: str, delimiter: str | None) -> list[str]:
    """Split a line. Where tabs separate the cells, the first may be a query with spaces."""
    if delimiter is None and (cells := split_after_query(line)):
        is_spaced = _SPACED_COLUMNS.match(line.lstrip()) and not _TABBED_COLUMNS.match(line)
        return line.split() if is_spaced else cells
    return split_line(line, delimiter)


def split_after_query(line: str) -> list[str]:
    """Split a line at its tabs if only its first cell has spaces. Any other gives no cells."""
    if "\t" not in line:
        return []
    query, *others = (cell.strip() for cell in line.strip().split("\t"))
    is_row = " " in query and len(others) > 1 and not any(" " in cell for cell in others)
    return [query, *others] if is_row else []


def sniff_dialect(lines: list[str], roles: Roles, is_value: IsValue) -> Dialect | None:
    """Detect the dialect of a sample of lines. Returns None if none of them is a data row."""
    delimiter = _choose_delimiter(lines, roles, is_value)
    split = enumerate(split_row(line, delimiter) for line in lines)
    rows = {number: row for number, row in split if any(row)}
    header_line = next((n for n, row in rows.items() if _is_header(row, roles)), None)
    header = [] if header_line is None else rows.pop(header_line)
    rows = _drop_comments(rows, is_value)
    data = [row for row in rows.values() if _is_data(row, is_value)]
    if header and not data:
        data = [row for row in rows.values() if len(row) > 1]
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
        or not _is_title(row, typical, topics, is_value)
    )
    titles = {number + 1: row for number, row in rows.items() if number < first}
    sample = [row for number, row in rows.items() if number >= first and len(row) == width]
    if header_line is None or header_line > first:
        return Dialect(delimiter, [], max(titles, default=0), titles, sample)
    header = header[1:] if delimiter is None and header[:1] == ["#"] else header
    return Dialect(delimiter, header, max([header_line + 1, *titles]), titles, sample)


def _drop_comments(rows: dict[int, list[str]], is_value: IsValue) -> dict[int, list[str]]:
    """Drop the rows that start with #, which may be comments, unless they are all the data."""
    plain = {number: row for number, row in rows.items() if not row[0].startswith("#")}
    if any(_is_data(row, is_value) for row in plain.values()):
        return plain
    return {
        number: row
        for number, row in rows.items()
        if number in plain or (row[0].strip("#") and _is_data(row, is_value))
    }


def _choose_delimiter(lines: list[str], roles: Roles, is_value: IsValue) -> str | None:
    lines = [line for line in lines if line.strip()]
    text = "".join(lines)
    options: list[str | None] = [";", ",", "|"]
    if "\t" in text and _needs_tabs(lines, roles, is_value):
        options.append("\t")
    elif '" ' in text and "\t" not in text:
        options.append(" ")
    if not any(str(option) in text for option in options):
        return None
    return sniff_delimiter(
        lines, lambda row: _is_data(row, is_value) or _is_header(row, roles), [*options, None]
    )


def _needs_tabs(lines: list[str], roles: Roles, is_value: IsValue) -> bool:
    """Return whether tabs must be the only delimiter, rather than any whitespace.

    They must if cells are quoted, if grades have spaces, or if there is a header, under which cells
    may be empty or hold spaces.
    """
    rows = [line.rstrip("\r").split("\t") for line in lines if "\t" in line]
    # A phrase query has quotation marks too, but they are not on every row, or doubled.
    if all(row[0].startswith('"') for row in rows) and len({row[0] for row in rows}) > 1:
        return True
    if any('""' in row[0] or cell.startswith('"') for row in rows for cell in row[1:]):
        return True
    if any(" " in cell.strip() and is_value(cell) for row in rows for cell in row[2:]):
        return True
    named = next((n for n, row in enumerate(rows) if _is_header(row, roles)), len(rows))
    return any(len(cell.split()) != 1 for row in rows[named:] for cell in row) or (
        named < len(rows) and all("\t" in line for line in lines)
    )


def _is_header(row: list[str], roles: Roles) -> bool:
    if len(row) < 3 or row[0].isdigit() or _is_data(row, is_number):
        return False
    return {"topic", "document"} <= find_roles(row, roles).keys()


def _is_data(row: list[str], is_value: IsValue) -> bool:
    return len(row) > 2 and any(map(is_value, row[2:]))


def _is_title(line: list[str], typical: list[str], topics: Counter[str], is_value: IsValue) -> bool:
    """Return whether a line above the table is a title, not a malformed row to be refused."""
    if line == [str(column) for column in range(len(typical))]:
        return True  # The header that pandas writes for unnamed columns.
    if topics[line[0]] > _is_data(line, is_value) or line[0].isdigit():
        return False
    if not any(map(is_value, line)):
        return True
    is_prose = not _DIGIT.search(line[0]) and bool(_DIGIT.search(typical[0]))
    if len(line) != len(typical) or not line[-1]:
        return is_prose
    matches_typical = line[1] == typical[1] if typical[1] in ("0", "Q0") else _DIGIT.search(line[1])
    return is_prose and not matches_typical
