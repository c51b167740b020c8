"""Split the lines of a table into cells, in batches from which whole columns can be taken."""

import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import WORD, Ids, encode_ids, fits_fixed_width
from qrelay.formats.io.delimited import read_csv
from qrelay.formats.io.files import InputFile

_SPACE, _LINE_FEED, _HASH = b" \n#"
# Lets a fixed-width window be read at the last cell without another copy of the block.
_PADDING = b"." * 32
_CSV_BATCH_ROWS = 500
# Enough for a typical run, so that its columns never have to be moved.
_RESERVED_BATCHES = 32


class WhitespaceBatch(NamedTuple):
    """Rows of whitespace-separated cells, held as offsets into the bytes that were read."""

    data: bytes
    # The offsets in `data` of the separators before and after each cell, in row-major order.
    before: NDArray[np.intp]
    after: NDArray[np.intp]
    # For each row, its number of cells and its line number.
    widths: NDArray[np.intp]
    lines: NDArray[np.intp]

    def take_column(self, index: int) -> Ids:
        """Copy out one column. Every row must have the same width."""
        width = self.widths[0]
        starts, ends = self.before[index::width] + 1, self.after[index::width]
        lengths = ends - starts
        longest = int(lengths.max())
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

    def drop_comments(self) -> "WhitespaceBatch":
        first_cells = self.widths.cumsum() - self.widths
        rows = np.frombuffer(self.data, np.uint8)[self.before[first_cells] + 1] != _HASH
        cells = np.repeat(rows, self.widths)
        before, after = self.before[cells], self.after[cells]
        return WhitespaceBatch(self.data, before, after, self.widths[rows], self.lines[rows])


class CsvBatch(NamedTuple):
    """Rows of cells from the csv module, with each row's number of cells and line number."""

    rows: tuple[list[str], ...]
    widths: NDArray[np.intp]
    lines: NDArray[np.intp]

    def take_column(self, index: int) -> Ids:
        return encode_ids([row[index] for row in self.rows])


Batch = WhitespaceBatch | CsvBatch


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


def split_whitespace(blocks: Iterable[bytes], first_line: int) -> Iterator[WhitespaceBatch]:
    """Split blocks of lines as `bytes.split` would, skipping blank lines and `#` comments.

    This is vectorised because it is most of the cost of scoring a run. `numpy.loadtxt` is slower,
    holds the GIL, and silently truncates ids that are longer than its fixed width.
    """
    for block in blocks:
        data = b"".join([b"\n", block, _PADDING])
        octets = np.frombuffer(data, np.uint8)[: len(block) + 1]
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
        batch = WhitespaceBatch(data, before, after, widths[rows], rows + first_line)
        yield batch.drop_comments() if _HASH in block else batch
        first_line += len(widths)


def split_csv(
    file: InputFile, blocks: Iterable[bytes], delimiter: str, first_line: int, comment: str
) -> Iterator[CsvBatch]:
    """Split blocks of UTF-8 lines as CSV, skipping blank rows and lines that start a comment."""
    lines = (line.decode() for block in blocks for line in io.BytesIO(block))
    # Comments become blank lines, so that the line numbers stay right.
    lines = ("\n" if line.startswith(comment) else line for line in lines)
    numbered = read_csv(file, lines, delimiter, first_line)
    while batch := list(islice(numbered, _CSV_BATCH_ROWS)):
        numbers, rows = zip(*batch, strict=True)
        yield CsvBatch(rows, np.array(list(map(len, rows))), np.array(numbers))


@cache
def _build_prefix_masks(size: int) -> NDArray[np.uint64]:
    """Build the bit masks for cells of `size` bytes: row n keeps the first n bytes."""
    return (np.tri(size + 1, size, -1, np.uint8) * np.uint8(255)).view(np.uint64)
