"""Logs of queries (user, query, time) and of anchors (page, anchor text)."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from qrelay.formats.io.delimited import read_csv, split_line
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile, open_file
from qrelay.formats.io.limits import MB
from qrelay.formats.io.text import read_lines
from qrelay.formats.tables.numbers import is_number
from qrelay.wording import shorten

# A log is held in memory.
MOST_BYTES = 512 * MB
_ROLES = {
    "source": "user userid anonid session sessionid page docno docid document target url id",
    "text": "query querytext anchor anchortext text",
    "time": "time querytime timestamp datetime date",
}
_LAYOUT = "Give each line a user, a query and a time, or a page and an anchor text, parted by tabs."
_SAMPLE_LINES = 40
# A number outside these is in other units: milliseconds, or a spreadsheet's days.
_UNIX_TIMES = (1e8, 1e10)

Row = tuple[int, list[str]]


class LogLine(NamedTuple):
    # Who asked, or the page that is linked to.
    source: str
    text: str
    seconds: float | None = None


def read_query_log(path: Path) -> Iterator[LogLine]:
    with open_file(path) as source:
        rows = _split_rows(source)
        head = list(islice(rows, _SAMPLE_LINES))
        start, columns = _find_columns(source, head)
        width = max(columns) + 1
        for line, cells in chain(head[start:], rows):
            if len(cells) < width:
                raise source.error(f"found only {shorten(' '.join(cells))!r}. {_LAYOUT}", line)
            who, text, *time = (cells[column] for column in columns)
            yield LogLine(who, text, _seconds(source, line, time[0]) if time else None)


def _split_rows(source: InputFile) -> Iterator[Row]:
    lines = read_lines(source, most=MOST_BYTES)
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter = max("\t;|,", key=lambda d: sum(len(split_line(line, d)) > 1 for line in sample))
    if delimiter != "\t":
        return read_csv(source, chain(sample, lines), delimiter)
    # Searchers leave quotation marks unpaired, so here they quote nothing.
    numbered = enumerate(chain(sample, lines), 1)
    return ((n, line.rstrip("\r\n").split("\t")) for n, line in numbered if line.strip())


def _find_columns(source: InputFile, head: list[Row]) -> tuple[int, list[int]]:
    """The first row of the log proper, and the columns of the source, the text and any time."""
    for place, (_, cells) in enumerate(head):
        roles = find_roles(cells, _ROLES)
        if {"source", "text"} <= roles.keys():
            return place + 1, list(roles.values())
    for place, (_, cells) in enumerate(head):
        if any(cells[1:]):
            return place, [0, 1, 2] if any(cells[2:]) else [0, 1]
    raise source.error(f"holds no log. {_LAYOUT}")


def _seconds(source: InputFile, line: int, cell: str) -> float:
    text = cell.strip(' "')
    try:
        if is_number(text) and _UNIX_TIMES[0] < float(text) < _UNIX_TIMES[1]:
            return float(text)
        time = datetime.fromisoformat(text)
    except ValueError:
        raise source.error(
            f"the time is {shorten(cell)!r}. Write it as 2006-03-01 07:17:12, or in Unix seconds.",
            line,
        ) from None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
