"""Cut lines into cells. Cells stay where they are in the bytes until a column is asked for."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import WORD, Ids, fits_fixed_width
from qrelay.formats.io.delimited import read_csv
from qrelay.formats.io.files import InputFile

_SPACE, _LINE_FEED, _HASH, _QUOTE = b' \n#"'
_PRINTABLE = bytes(range(_SPACE, 127))
# Lets a column's last window be read without another copy.
_PADDING = b"." * 32
_BATCH = 20_000


class Cells(NamedTuple):
    data: bytes
    # Where each cell lies in `data`, row after row.
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    # For each row, its number of cells and its line in the file.
    widths: NDArray[np.intp]
    lines: NDArray[np.intp]

    def column(self, index: int, width: int) -> Ids:
        """One column, given that every row has `width` cells."""
        starts, ends = self.starts[index::width], self.ends[index::width]
        lengths = ends - starts
        longest = int(lengths.max())
        if not fits_fixed_width(longest, lengths.mean()) or longest > 255:
            spans = map(slice, starts.tolist(), ends.tolist())
            return np.array([self.data[span] for span in spans], object)
        size = max(1, -(-longest // WORD)) * WORD
        # Copy `size` bytes from each start, then blank what lies past the cell's end.
        data = self.data + bytes(size) if starts[-1] + size > len(self.data) else self.data
        windows = np.ndarray(len(data) - size + 1, f"S{size}", data, strides=(1,))
        column = windows[starts]
        masks = np.tri(size + 1, size, -1, np.uint8) * np.uint8(255)
        words = column.view(np.uint64)
        words &= masks.view(np.uint64).take(lengths, axis=0).ravel()
        return column


def cut_at_spaces(blocks: Iterable[bytes], first_line: int) -> Iterator[Cells]:
    for block in blocks:
        data = b"".join([b"\n", block, _PADDING])
        octets = np.frombuffer(data, np.uint8)[: len(block) + 1]
        gaps = np.flatnonzero(octets <= _SPACE)
        line_ends = np.flatnonzero(octets.take(gaps) == _LINE_FEED)
        starts, ends = gaps[:-1] + 1, gaps[1:]
        filled = starts != ends
        if not filled.all():
            kept = np.flatnonzero(filled)
            starts, ends, line_ends = starts[kept], ends[kept], np.searchsorted(kept, line_ends)
        widths = np.diff(line_ends)
        rows = np.flatnonzero(widths)
        cells = Cells(data, starts, ends, widths[rows], rows + first_line)
        comments = octets.take(starts[line_ends[rows]]) == _HASH
        yield _without(cells, comments) if comments.any() else cells
        first_line += len(widths)


def _without(cells: Cells, rows: NDArray[np.bool_]) -> Cells:
    kept = np.repeat(~rows, cells.widths)
    starts, ends = cells.starts[kept], cells.ends[kept]
    return Cells(cells.data, starts, ends, cells.widths[~rows], cells.lines[~rows])


def cut_at_delimiter(
    source: InputFile, blocks: Iterator[bytes], delimiter: str, first_line: int, comment: str
) -> Iterator[Cells]:
    """In bulk while the blocks are plain, and from there on with the csv module."""
    for block in blocks:
        cells = _cut_plain(block, delimiter.encode(), first_line)
        if cells is None:
            lines = (line.decode() for rest in chain([block], blocks) for line in io.BytesIO(rest))
            lines = ("\n" if line.startswith(comment) else line for line in lines)
            yield from _pack(read_csv(source, lines, delimiter, first_line))
            return
        filled = np.add.reduceat(cells.ends - cells.starts, cells.widths.cumsum() - cells.widths)
        yield cells if filled.all() else _without(cells, filled == 0)
        first_line += len(cells.lines)


def _cut_plain(block: bytes, delimiter: bytes, first_line: int) -> Cells | None:
    """None unless it is printable ASCII with no comments, and quotes enclose only simple cells."""
    data = b"".join([b"\n", block.replace(b"\r\n", b"\n") if b"\r" in block else block, _PADDING])
    if delimiter == b" " or data.translate(None, _PRINTABLE + delimiter + b"\n"):
        return None
    if _HASH in data and b"\n#" in data:
        return None
    octets = np.frombuffer(data, np.uint8)
    gaps = np.flatnonzero((octets == ord(delimiter)) | (octets == _LINE_FEED))
    widths = np.diff(np.flatnonzero(octets.take(gaps) == _LINE_FEED))
    starts, ends = gaps[:-1] + 1, gaps[1:]
    starts += _count_spaces(data, starts, 1)
    if _QUOTE in data:
        quoted = (octets.take(starts) == _QUOTE) & (octets.take(ends - 1) == _QUOTE)
        quoted &= ends - starts > 1
        if 2 * quoted.sum() != np.count_nonzero(octets == _QUOTE):
            return None
        starts, ends = starts + quoted, ends - quoted
        starts += _count_spaces(data, starts, 1)
    ends = np.maximum(starts, ends - _count_spaces(data, ends - 1, -1))
    return Cells(data, starts, ends, widths, np.arange(len(widths)) + first_line)


def _count_spaces(data: bytes, places: NDArray[np.intp], step: int) -> NDArray[np.intp] | int:
    """How many follow each other from each place, forwards or backwards."""
    if _SPACE not in data:
        return 0
    octets, counts = np.frombuffer(data, np.uint8), np.zeros_like(places)
    spaced = np.flatnonzero(octets.take(places) == _SPACE)
    while len(spaced):
        counts[spaced] += 1
        spaced = spaced[octets.take(places[spaced] + step * counts[spaced]) == _SPACE]
    return counts


def _pack(rows: Iterator[tuple[int, list[str]]]) -> Iterator[Cells]:
    while batch := list(islice(rows, _BATCH)):
        lines, cells = zip(*batch, strict=True)
        encoded = list(map(str.encode, chain.from_iterable(cells)))
        bounds = np.cumsum([0, *map(len, encoded)])
        widths = np.array(list(map(len, cells)))
        yield Cells(b"".join(encoded), bounds[:-1], bounds[1:], widths, np.array(lines))
