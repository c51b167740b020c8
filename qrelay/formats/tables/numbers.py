"""Parse a column of text as numbers."""

import re

import numpy as np
from fastnumbers import try_array
from numpy.typing import NDArray

from qrelay.data.ids import Ids

# Cells become Python objects to be parsed, so batches bound the memory that this takes.
_BATCH_SIZE = 2**12
_THOUSANDS = re.compile(rb"-?[1-9]\d{0,2},\d{3}")
# Also matches a decimal comma, and a session's two grades, as in 2:1.
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+|:-?\d+)?")


def is_number(cell: str) -> bool:
    """Return whether a cell looks numeric, for detecting the layout of a table."""
    return bool(_NUMBER.fullmatch(cell))


def parse_numbers(column: Ids) -> NDArray[np.float64]:
    """Parse each cell, giving NaN if it is not a number or if its comma is ambiguous."""
    if column.dtype == float:  # A data frame's scores are never text.
        return column
    values = _parse_floats(column)
    if np.isnan(values).any() and _has_decimal_commas(cells := column.tolist()):
        return _parse_floats(np.array([cell.replace(b",", b".") for cell in cells], object))
    return values


def _parse_floats(column: Ids) -> NDArray[np.float64]:
    values = np.empty(len(column))
    for start in range(0, len(column), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        try_array(column[batch].tolist(), values[batch], on_fail=np.nan, allow_underscores=True)
    return values


def _has_decimal_commas(cells: list[bytes]) -> bool:
    """Return whether commas are decimal marks: `1,000` beside `999` or `2.5` may be a thousand."""
    with_commas = [cell for cell in cells if b"," in cell]
    if not with_commas or any(b"." in cell for cell in cells):
        return False
    return len(with_commas) == len(cells) or not all(map(_THOUSANDS.fullmatch, with_commas))
