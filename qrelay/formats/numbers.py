"""Turn a column of text into numbers."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from qrelay.ids import Ids

_THOUSANDS = re.compile(rb"-?[1-9]\d{0,2},\d{3}")


def parse_numbers(column: Ids) -> NDArray[np.float64]:
    """NaN where a cell holds no number, or one whose comma could mean two things."""
    try:
        return column.astype(np.float64)
    except ValueError:
        cells = column.tolist()
    if _has_decimal_commas(cells):
        cells = [cell.replace(b",", b".") for cell in cells]
    return np.array(list(map(_parse_number, cells)), np.float64)


def _has_decimal_commas(cells: list[bytes]) -> bool:
    """`1,000` beside `999` or `2.5` may well be a thousand."""
    with_commas = [cell for cell in cells if b"," in cell]
    if not with_commas or any(b"." in cell for cell in cells):
        return False
    return len(with_commas) == len(cells) or not all(map(_THOUSANDS.fullmatch, with_commas))


def _parse_number(cell: bytes) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
