"""Turn a column of text into numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from qrelay.ids import Ids


def parse_numbers(column: Ids) -> NDArray[np.float64]:
    """NaN where a cell holds no number. A decimal comma is a decimal point."""
    try:
        return column.astype(np.float64)
    except ValueError:
        return np.array(list(map(_parse_number, column.tolist())), np.float64)


def _parse_number(cell: bytes) -> float:
    try:
        return float(cell.replace(b",", b"."))
    except ValueError:
        return math.nan
