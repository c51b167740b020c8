"""Convert the sheets of an Excel workbook (.xlsx) to rows of text, as its cells are shown."""

import datetime
import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from qrelay.errors import InputError
from qrelay.formats.io import limits

_ZERO_PADDED = re.compile(r"0{2,30}")
_MAX_ROWS = 2**20
_SAMPLE_ROWS = 1000
# A spreadsheet keeps 15 digits, so it has rounded any longer number.
_EXACT_BELOW = 10**15


def read_sheets(stream: IO[bytes]) -> dict[str, Iterator[list[str]]]:
    """Give the rows of each visible sheet that is not empty, by its name."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it lacks.
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    sheets = {}
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # The stated size is often wrong.
            if any(map(any, islice(_read_cells(sheet), _SAMPLE_ROWS))):
                sheets[sheet.title] = _align(_read_cells(sheet))
    return sheets


def _read_cells(sheet: Any) -> Iterator[list[str]]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = list(map(_format_cell, row[: limits.TABLE_COLUMNS]))
        if number > _MAX_ROWS or any(cell.value for cell in row[limits.TABLE_COLUMNS :]):
            raise InputError(
                f"has over {_MAX_ROWS:,} rows or {limits.TABLE_COLUMNS:,} columns, "
                "which is the limit."
            )
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _align(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """Pad the rows to one width, and drop the empty columns to the left of the table."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    width = max(map(len, sample))
    margin = next(n for n in range(width) if any(any(row[n : n + 1]) for row in sample))
    for row in chain(sample, rows):
        padded = row + [""] * (width - len(row)) if row else []
        yield padded if any(row[:margin]) else padded[margin:]


def _format_cell(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if abs(value) >= _EXACT_BELOW:
            return f"{value:.14E}"
        if value % 1 == 0:
            digits = len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 1
            return f"{int(value):0{digits}}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
