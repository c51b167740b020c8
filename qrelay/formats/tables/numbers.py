"""Turn a column of text into numbers."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids
from qrelay.formats.tables.decimals import parse_decimals

_BATCH = 2**15
_THOUSANDS = re.compile(rb"-?[1-9]\d{0,2},\d{3}")


def parse_numbers(column: Ids) -> NDArray[np.float64]:
    """NaN where a cell holds no number, or one whose comma could mean two things."""
    if _has_decimal_commas(column):
        column = _with_points(column)
    values = np.full(len(column), np.nan)
    if column.dtype != object:
        for start in range(0, len(column), _BATCH):
            values[start : start + _BATCH] = parse_decimals(column[start : start + _BATCH])
    others = np.flatnonzero(np.isnan(values))
    values[others] = list(map(_parse_number, column[others].tolist()))
    return values


def _has_decimal_commas(column: Ids) -> bool:
    """`1,000` beside `999` or `2.5` may well be a thousand."""
    text = b"".join(column.tolist()) if column.dtype == object else column.tobytes()
    if b"," not in text or b"." in text:
        return False
    with_commas = (cell for cell in column if b"," in cell)
    return not all(map(_THOUSANDS.fullmatch, with_commas)) or all(b"," in cell for cell in column)


def _with_points(column: Ids) -> Ids:
    if column.dtype == object:
        return np.array([cell.replace(b",", b".") for cell in column], object)
    return np.frombuffer(column.tobytes().replace(b",", b"."), column.dtype)


def _parse_number(cell: bytes) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


# Also a decimal comma, and a session's two grades.
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+|:-?\d+)?")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))
