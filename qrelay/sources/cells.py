"""Write a column of a data frame as the text that a file's cells would hold."""

from numbers import Real

import numpy as np

from qrelay.data.ids import Ids, encode_ids
from qrelay.formats.tables.cells import split_delimited
from qrelay.sources.frames import Column, is_missing


def write_cells(column: Column) -> Ids:
    """Write each value as UTF-8. A missing one is empty, and 7.0 is 7."""
    if column.dtype.kind in "biuf":
        # Topics and grades repeat, so each is written once.
        distinct, places = np.unique(column, return_inverse=True)
        return _encode(list(map(write_cell, distinct.tolist())))[places]
    values = column.tolist()
    try:
        return _encode(values)
    except TypeError:  # Not all are text.
        return _encode(list(map(write_cell, values)))


def write_cell(value: object) -> str:
    if type(value) is int or isinstance(value, str):
        return str(value)
    if is_missing(value):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Real | np.bool_) and float(value).is_integer():
        return str(int(value))  # type: ignore[arg-type]
    return str(value)


def find_rounded(column: Column) -> np.ndarray:
    """Find the rows whose whole number is too large for its floating-point type to keep."""
    if column.dtype.kind != "f":
        return np.zeros(0, np.intp)
    return np.flatnonzero(abs(column) >= 2 ** (np.finfo(column.dtype).nmant + 1))


def _encode(texts: list[str]) -> Ids:
    # Splitting lines in bulk, as for a file, is twice as fast as copying each text.
    lines = "\n".join(texts) + "\n"
    batch = split_delimited(lines.encode(), "\n", 1) if lines.isascii() else None
    if batch and batch.line_count == len(texts):
        return batch.take_column(0)
    # A lone surrogate, which UTF-8 cannot hold, becomes a question mark.
    return encode_ids([text.strip().encode(errors="replace").decode() for text in texts])
