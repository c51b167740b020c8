"""Split delimited text (CSV, TSV and the like) into rows of strings."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile

# A row's cells, with the number of the line on which it starts.
Row = tuple[int, list[str]]
Delimiter = TypeVar("Delimiter", bound=str | None)
# In order of preference: text holds commas more often than it holds tabs.
DELIMITERS = ("\t", ";", ",", "|")
SAMPLE_LINES = 40
# A long numeric id that a spreadsheet has converted to scientific notation.
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]++|"")*+\Z')
# Limits on one row of TSV, within which a closing quotation mark is looked for.
_MAX_CELL_LINES = 1000
_MAX_LONG_CELLS = 10

csv.field_size_limit(limits.DOCUMENT_BYTES)


def list_delimiters(file: InputFile, *others: Delimiter) -> list[str | Delimiter]:
    """List the delimiters that a file may have: the usual ones, and any others."""
    return [","] if file.converted_from else [*DELIMITERS, *others]


def sniff_delimiter(
    lines: Iterable[str],
    score_row: Callable[[list[str]], float],
    candidates: Sequence[Delimiter],
) -> Delimiter:
    """Choose the delimiter under which a sample of lines gives the best rows.

    `score_row` says how well some cells fit the kind of table. Ties go to the delimiter with the
    most rows of one width, and then to the earliest. None stands for any whitespace.
    """
    sample = [line for line in lines if line.strip()]
    text = "".join(sample)

    def score(delimiter: str | None) -> tuple[float, int]:
        rows = [row for line in sample if len(row := split_line(line, delimiter)) > 1]
        return sum(map(score_row, rows)), max(Counter(map(len, rows)).values(), default=0)

    present = [delimiter for delimiter in candidates if delimiter is None or delimiter in text]
    return max(present, key=score, default=candidates[0])


def split_line(line: str, delimiter: str | None) -> list[str]:
    """Split one line into stripped cells. A delimiter of None means any whitespace."""
    if delimiter is None:
        return line.split()
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def read_csv(
    file: InputFile, lines: Iterable[str], delimiter: str, first_line: int = 1
) -> Iterator[Row]:
    """Yield each non-empty row of CSV, with the number of the line on which it starts."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise file.error(
            f"this row is not valid CSV ({error}). Check that its quotation marks pair up.", line
        ) from error


def read_rows(
    file: InputFile,
    lines: Iterable[str],
    delimiter: str,
    first_line: int = 1,
    skip: Callable[[str], bool] | None = None,
) -> Iterator[Row]:
    """Yield each non-empty row of CSV or TSV. `skip` can reject TSV unparsed, by its first cell."""
    if delimiter == "\t":
        return _read_tsv(iter(lines), first_line, skip)
    return read_csv(file, lines, delimiter, first_line)


def _read_tsv(
    lines: Iterator[str], number: int, skip: Callable[[str], bool] | None
) -> Iterator[Row]:
    """Split TSV, in which a quotation mark is text unless it is plainly CSV quoting."""
    ahead: deque[str] = deque()
    width = 0
    while line := ahead.popleft() if ahead else next(lines, ""):
        if skip and '"' not in line and (end := line.find("\t")) > 0 and skip(line[:end]):
            number += 1
            continue
        row = [line]
        if '"' in line and _OPEN_QUOTE.search(line):
            row += _take_rest_of_row(line, ahead, lines, width)
        cells = _split_tabs("".join(row), width)
        if any(cells):
            yield number, cells
            width = len(cells) if width < 2 else width
        number += len(row)


def _take_rest_of_row(first: str, ahead: deque[str], lines: Iterator[str], width: int) -> list[str]:
    """Take the lines over which a quoted cell goes on, or none if its mark is only text."""
    closed_cells = 0
    for count in range(1, _MAX_CELL_LINES):
        ahead.extend(islice(lines, max(0, count - len(ahead))))
        if len(ahead) < count:
            break
        line = ahead[count - 1]
        inside, mark, _ = line.replace('""', "").partition('"')
        closed_cells += bool(mark)
        # A tab shows that this is the next row.
        if "\t" in inside or closed_cells > _MAX_LONG_CELLS:
            break
        if mark and not _OPEN_QUOTE.search(text := "".join([first, *islice(ahead, count)])):
            cells = _split_quoted(text)
            is_row = cells and width in (0, 1, len(cells))
            return [ahead.popleft() for _ in range(count)] if is_row else []
    return []


def _split_tabs(text: str, width: int) -> list[str]:
    cells = [cell.strip() for cell in text.split("\t")]
    if '"' not in text:
        return cells
    if "\n" in text.rstrip():
        return _split_quoted(text)
    if len(cells) > width and 1 < len(quoted := _split_quoted(text)) < len(cells):
        return quoted if width in (0, 1, len(quoted)) else cells
    # A phrase query keeps its marks. Spreadsheets double the marks inside a cell that they quote.
    all_quoted = _QUOTED.fullmatch(cells[0])
    return [
        cell[1:-1].replace('""', '"')
        if (all_quoted or '""' in cell) and _QUOTED.fullmatch(cell)
        else cell
        for cell in cells
    ]


def _split_quoted(text: str) -> list[str]:
    """Split one row of TSV with CSV's quoting, giving no cells if that is not valid."""
    try:
        return [cell.strip() for cell in next(csv.reader([text], delimiter="\t", strict=True))]
    except csv.Error:
        return []
