"""Split delimited text (CSV, TSV and the like) into rows of strings."""

import csv
from collections.abc import Iterable, Iterator

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile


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
) -> Iterator[tuple[int, list[str]]]:
    """Yield each non-empty row of CSV, with the number of the line on which it starts."""
    csv.field_size_limit(limits.DOCUMENT_BYTES)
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
