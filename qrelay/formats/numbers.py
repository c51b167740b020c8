"""Turn a column of text into numbers."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from qrelay.formats.decimals import parse_decimals
from qrelay.ids import Ids

_BATCH = 2**15
_THOUSANDS = re.compile(rb"-?[1-9]\d{0,2},\d{3}")


def parse_numbers(column: Ids) -> NDArray[np.float64]:
    """NaN where a cell holds no number, or one whose comma could mean two things."""
    values = np.full(len(column), np.nan)
    if column.dtype != object:
        for start in range(0, len(column), _BATCH):
            values[start : start + _BATCH] = parse_decimals(column[start : start + _BATCH])
    others = np.flatnonzero(np.isnan(values))
    cells = column[others].tolist()
    if b"," in b"".join(cells) and _has_decimal_commas(column.tolist()):
        cells = [cell.replace(b",", b".") for cell in cells]
    values[others] = list(map(_parse_number, cells))
    return values


def _has_decimal_commas(cells: list[bytes]) -> bool:
    """`1,000` beside `999` or `2.5` may well be a thousand."""
    with_commas = [cell for cell in cells if b"," in cell]
    if any(b"." in cell for cell in cells):
        return False
    return len(with_commas) == len(cells) or not all(map(_THOUSANDS.fullmatch, with_commas))


def _parse_number(cell: bytes) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
