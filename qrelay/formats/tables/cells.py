"""Split the lines of a table into cells, in batches from which whole columns can be taken."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import WORD, Ids, encode_ids, fits_fixed_width

_SPACE, _LINE_FEED, _HASH = b" \n#"
# Lets a fixed-width window be read at the last cell without another copy of the block.
_PADDING = b"." * 32
_BATCH_ROWS = 500
# Enough for a typical run, so that its columns never have to be moved.
_RESERVED_BATCHES = 32


class OffsetBatch(NamedTuple):
    """Rows of cells, held as offsets into the bytes that were read."""

    data: bytes
    # The offsets in `data` of the separators before and after each cell, in row-major order.
    before: NDArray[np.intp]
    after: NDArray[np.intp]
    # For each row, its number of cells and its line number.
    widths: NDArray[np.intp]
    lines: NDArray[np.intp]
    # Blank lines included.
    line_count: int

    def take_column(self, index: int) -> Ids:
        """Copy out one column. Every row must have the same width."""
        width = self.widths[0]
        starts, ends = self.before[index::width] + 1, self.after[index::width]
        lengths = ends - starts
        longest = int(lengths.max()) or 1
        if longest > 255 or not fits_fixed_width(longest, lengths.sum() / len(lengths)):
            spans = map(slice, starts.tolist(), ends.tolist())
            return np.array([self.data[span] for span in spans], object)
        size = -(-longest // WORD) * WORD
        # Copy `size` bytes from each start, then zero the bytes past the end of the cell.
        data = self.data + bytes(size) if starts[-1] + size > len(self.data) else self.data
        windows = np.ndarray(len(data) - size + 1, f"S{size}", data, strides=(1,))
        column = windows[starts]
        words = column.view(np.uint64)
        words &= _build_prefix_masks(size).take(lengths, axis=0).ravel()
        return column

    def is_regular(self, width: int) -> bool:
        """Return whether every row has this width, and none is empty at first or starts with #."""
        if (self.widths != width).any():
            return False
        starts = self.before[::width] + 1
        is_empty = starts == self.after[::width]
        return not (is_empty | (np.frombuffer(self.data, np.uint8)[starts] == _HASH)).any()


class RowBatch(NamedTuple):
    """Rows of one width as lists of text, with their line numbers."""

    rows: Sequence[Sequence[str]]
    lines: NDArray[np.intp]

    def take_column(self, index: int) -> Ids:
        cells = [row[index] for row in self.rows]
        try:
            return encode_ids(cells)
        except UnicodeEncodeError:  # JSON can spell half of a surrogate pair.
            return encode_ids([cell.encode(errors="backslashreplace").decode() for cell in cells])


Batch = OffsetBatch | RowBatch


class ColumnBuilder:
    """A growable array that collects one column from successive batches."""

    def __init__(self) -> None:
        self._buffer = np.empty(0, "S1")
        self._count = self._bytes = 0

    @property
    def column(self) -> Ids:
        return self._buffer[: self._count]

    def extend(self, cells: Ids) -> None:
        """Append cells, widening the array if they are longer than the earlier ones."""
        count = self._count + len(cells)
        self._bytes += cells.nbytes
        dtype = np.promote_types(self._buffer.dtype, cells.dtype)
        if not fits_fixed_width(dtype.itemsize, self._bytes / count):
            dtype = np.dtype(object)
        if count > len(self._buffer) or dtype != self._buffer.dtype:
            column = self.column
            self._buffer = np.empty(max(_RESERVED_BATCHES * len(cells), 2 * count), dtype)
            self._buffer[: self._count] = column
        self._buffer[self._count : count] = cells
        self._count = count


def split_whitespace(block: bytes, first_line: int) -> OffsetBatch:
    """Split a block of lines as `bytes.split` would, skipping blank lines.

    This is vectorised because it is most of the cost of scoring a run. `numpy.loadtxt` is slower,
    holds the GIL, and silently truncates ids that are longer than its fixed width.
    """
    data, octets = _pad(block)
    is_separator = octets <= _SPACE
    separators = np.flatnonzero(is_separator)
    line_ends = np.flatnonzero(octets.take(separators) == _LINE_FEED)
    before, after = separators[:-1], separators[1:]
    if (is_separator[1:] & is_separator[:-1]).any():
        # Adjacent separators have no cell between them.
        kept = np.flatnonzero(after - before > 1)
        before, after, line_ends = before[kept], after[kept], np.searchsorted(kept, line_ends)
    widths = np.diff(line_ends)
    rows = np.flatnonzero(widths > 0)
    return OffsetBatch(data, before, after, widths[rows], rows + first_line, len(widths))


def split_delimited(block: bytes, delimiter: str, first_line: int) -> OffsetBatch | None:
    """Split a block of CSV that has no quoting. Return None if a cell has spaces around it."""
    data, octets = _pad(block.replace(b"\r\n", b"\n"))
    is_separator = (octets == ord(delimiter)) | (octets == _LINE_FEED)
    is_space = (octets <= _SPACE) & ~is_separator
    if ((is_space[1:] & is_separator[:-1]) | (is_space[:-1] & is_separator[1:])).any():
        return None
    separators = np.flatnonzero(is_separator)
    widths = np.diff(np.flatnonzero(octets.take(separators) == _LINE_FEED))
    lines = np.arange(len(widths)) + first_line
    return OffsetBatch(data, separators[:-1], separators[1:], widths, lines, len(widths))


def batch_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[RowBatch]:
    """Group numbered rows of one width into batches."""
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines, cells = zip(*batch, strict=True)
        yield RowBatch(cells, np.array(lines))


def _pad(block: bytes) -> tuple[bytes, NDArray[np.uint8]]:
    """Put a line feed before a block and padding after it. The array leaves out the padding."""
    data = b"".join([b"\n", block, _PADDING])
    return data, np.frombuffer(data, np.uint8)[: len(block) + 1]


@cache
def _build_prefix_masks(size: int) -> NDArray[np.uint64]:
    """Build the bit masks for cells of `size` bytes: row n keeps the first n bytes."""
    return (np.tri(size + 1, size, -1, np.uint8) * np.uint8(255)).view(np.uint64)
