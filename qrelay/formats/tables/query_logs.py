"""Read query logs (user, query, time) and anchor logs (page, anchor text)."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from qrelay.formats.io.delimited import (
    SAMPLE_LINES,
    Row,
    list_delimiters,
    read_rows,
    sniff_delimiter,
)
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.limits import MB
from qrelay.formats.io.opening import open_file
from qrelay.formats.io.text import read_lines
from qrelay.formats.tables.numbers import is_number
from qrelay.wording import shorten

# A log is held in memory.
MAX_BYTES = 512 * MB
_ROLES = {
    "origin": "user userid anonid session sessionid page docno docid document target url id",
    "text": "query querytext anchor anchortext text",
    "time": "time querytime timestamp datetime date",
}
_LAYOUT = "Give each line a user, a query and a time, or a page and an anchor text, as TSV."
# A number outside these is in other units: milliseconds, or a spreadsheet's days.
_UNIX_TIMES = (1e8, 1e10)


class LogLine(NamedTuple):
    """A query or an anchor text, with its Unix time if it has one."""

    # The user who searched, or the page that is linked to.
    origin: str
    text: str
    seconds: float | None = None


def read_query_log(path: Path) -> Iterator[LogLine]:
    with open_file(path) as file:
        rows = _split_rows(file)
        head = list(islice(rows, SAMPLE_LINES))
        start, columns = _find_columns(file, head)
        width = max(columns) + 1
        for line, cells in chain(head[start:], rows):
            if len(cells) < width:
                raise file.error(f"found only {shorten(' '.join(cells))!r}. {_LAYOUT}", line)
            origin, text, *time = (cells[column] for column in columns)
            yield LogLine(origin, text, _parse_time(file, line, time[0]) if time else None)


def _split_rows(file: InputFile) -> Iterator[Row]:
    lines = read_lines(file, max_bytes=MAX_BYTES)
    sample = list(islice(lines, SAMPLE_LINES))
    delimiter = sniff_delimiter(sample, lambda cells: 1, list_delimiters(file))
    return read_rows(file, chain(sample, lines), delimiter)


def _find_columns(file: InputFile, head: list[Row]) -> tuple[int, list[int]]:
    """Return the index of the first data row, and the columns of the origin, text and any time."""
    for index, (_, cells) in enumerate(head):
        roles = find_roles(cells, _ROLES)
        if {"origin", "text"} <= roles.keys():
            return index + 1, list(roles.values())
    for index, (_, cells) in enumerate(head):
        if any(cells[1:]):
            return index, [0, 1, 2] if any(cells[2:]) else [0, 1]
    raise file.error(f"holds no log. {_LAYOUT}")


def _parse_time(file: InputFile, line: int, cell: str) -> float:
    text = cell.strip(' "')
    try:
        if is_number(text) and _UNIX_TIMES[0] < float(text) < _UNIX_TIMES[1]:
            return float(text)
        time = datetime.fromisoformat(text)
    except ValueError:
        raise file.error(
            f"the time is {shorten(cell)!r}. Write it as 2006-03-01 07:17:12, or in Unix seconds.",
            line,
        ) from None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
