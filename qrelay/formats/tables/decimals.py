"""Read plain decimals in bulk, to the same doubles that `float` gives.

numpy's own conversion calls Python for each cell. That took a third of the time of reading a
run, and held the interpreter's lock against the threads that read the other runs.
"""

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids

Floats = NDArray[np.float64]
_MOST_DIGITS = 18
_POWERS = np.array([float(10**power) for power in range(_MOST_DIGITS + 1)])
_ZERO, _POINT, _MINUS = b"0.-"


def parse_decimals(column: Ids) -> Floats:
    """NaN for any cell but a minus, a point and up to 18 digits. The column has a fixed width."""
    lengths = np.strings.str_len(column)
    width = min(int(lengths.max(initial=1)), _MOST_DIGITS + 2)
    # Places by cells.
    characters = column[:, None].view(np.uint8)[:, :width].T.copy()
    digits = characters - np.uint8(_ZERO)
    is_digit, is_point, negative = digits < 10, characters == _POINT, characters[0] == _MINUS
    digit_count, point_count = is_digit.sum(0, np.uint8), is_point.sum(0, np.uint8)
    plain = (digit_count + point_count + negative == lengths) & (point_count <= 1)
    plain &= (digit_count > 0) & (digit_count <= _MOST_DIGITS)

    whole = np.zeros(len(column), np.int64)
    for shift, digit in zip(is_digit * np.uint8(9) + np.uint8(1), digits * is_digit, strict=True):
        whole *= shift
        whole += digit
    point_place = (is_point * np.arange(width, dtype=np.uint8)[:, None]).sum(0, np.uint8)
    scale = _POWERS.take((lengths - 1 - point_place) * point_count, mode="clip")
    values = _divide(whole * plain, scale)
    return np.where(plain, np.where(negative, -values, values), np.nan)


def _divide(whole: NDArray[np.int64], scale: Floats) -> Floats:
    """Correctly rounded, even where `whole` has more digits than a double holds."""
    rounded = whole.astype(np.float64)
    quotient = rounded / scale
    if whole.max(initial=0) <= 2**53:
        return quotient
    # Find the remainder, by Dekker's exact product, and add its share.
    product = quotient * scale
    (high, low), (scale_high, scale_low) = _halves(quotient), _halves(scale)
    error = high * scale_high - product + high * scale_low + low * scale_high + low * scale_low
    remainder = rounded - product - error + (whole - rounded.astype(np.int64))
    return quotient + remainder / scale


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2**27 + 1)
    high = spread - (spread - values)
    return high, values - high
