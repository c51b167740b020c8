"""Runs and judgments are tables. This reads any of them, and refuses a bad line by its number."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids, join_ids, number_ids
from qrelay.data.topics import canonical_topic
from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.fields import Roles, find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.text import decode, read_blocks
from qrelay.formats.tables.cells import Batch, split_csv, split_whitespace
from qrelay.formats.tables.dialects import Dialect, sniff_dialect
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.wording import count_of, name_some, shorten

_SAMPLE_LINES = 40
_SPACE = re.compile(rb"[\x00- ]")
# How a spreadsheet spoils a long number.
_ROUNDED = re.compile(rb"\d[.,]\d+E\+\d\d")


@dataclass
class TableReader:
    """Open it, look at its header and first row, then `load` the columns that are needed."""

    source: InputFile
    dialect: Dialect
    # The column of each role that the header names.
    roles: Mapping[str, int]
    notes: list[str]
    _batches: Iterator[Batch]

    @property
    def width(self) -> int:
        return self.dialect.width

    def load(self, indices: Iterable[int]) -> "Columns":
        parts: dict[int, list[Ids]] = {index: [] for index in indices}
        lines, count = [], 0
        for batch in self._batches:
            if not len(batch.lines):
                continue
            self._check_widths(batch)
            count += len(batch.lines)
            if count > limits.TABLE_ROWS:
                raise self.source.error(f"has over {limits.TABLE_ROWS:,} rows, which is the limit.")
            lines.append(batch.lines)
            for index, column in parts.items():
                column.append(batch.take_column(index))
        if not lines:
            raise self.source.error("has no rows.")
        columns = {index: join_ids(parts.pop(index)) for index in list(parts)}
        return Columns(self, columns, np.concatenate(lines))

    def confirm_guess(self, layout: Mapping[str, int], roles: Roles) -> None:
        """A header that is known only in part must agree with where the columns were guessed."""
        for line, title in self.dialect.titles.items():
            named = find_roles(title, roles) if len(title) == self.width else {}
            if len(named) > 1 and any(layout.get(role, at) != at for role, at in named.items()):
                raise self.source.error(
                    f"the header ({shorten(', '.join(title))}) does not say which columns hold "
                    "the topic and the document. Call them topic and document.",
                    line,
                )

    def _check_widths(self, batch: Batch) -> None:
        for row in np.flatnonzero(batch.widths != self.width)[:1]:
            raise self.source.error(
                f"found {count_of(batch.widths[row], 'field')} where other lines have "
                f"{self.width}. Look for a missing value, or a space or separator inside an id.",
                batch.lines[row],
            )


@dataclass
class Columns:
    table: TableReader
    cells: dict[int, Ids]
    lines: NDArray[np.intp]

    def error(self, row: int | np.integer, problem: str) -> InputError:
        return self.table.source.error(problem, self.lines[row])

    def cell(self, row: int | np.integer, index: int) -> str:
        return shorten(self.cells[index][row].decode())

    def refuse(self, faulty: NDArray[np.bool_], index: int, what: str, why: str) -> None:
        for row in np.flatnonzero(faulty)[:1]:
            raise self.error(row, f"the {what} is {self.cell(row, index)!r}, {why}")

    def keep(self, rows: NDArray[np.bool_]) -> "Columns":
        cells = {index: column[rows] for index, column in self.cells.items()}
        return Columns(self.table, cells, self.lines[rows])

    def topics(self, index: int) -> tuple[list[str], NDArray[np.intp]]:
        """The canonical topic ids in order of appearance, and each row's place among them."""
        written, numbers = number_ids(self.cells[index])
        if "" in written:
            self.refuse(numbers == written.index(""), index, "topic", "which is empty.")
        places: dict[str, int] = {}
        merged = [places.setdefault(canonical_topic(topic), len(places)) for topic in written]
        if padded := [topic for topic in written if topic not in places]:
            self.table.notes.append(f"Leading zeros are dropped from topics {name_some(padded)}.")
        return list(places), np.array(merged, np.intp)[numbers]

    def documents(self, index: int) -> Ids:
        ids = self.cells[index]
        if self.table.dialect.delimiter and not _are_plain_words(ids):
            listed = ids.tolist()
            spaced = np.array([not id_ or bool(_SPACE.search(id_)) for id_ in listed], bool)
            self.refuse(spaced, index, "document", "but an id must be one word with no spaces.")
            rounded = np.array(list(map(_ROUNDED.fullmatch, listed)), bool)
            self.refuse(
                rounded, index, "document", "which a spreadsheet has rounded. Keep ids as text."
            )
        return ids

    def numbers(self, index: int, what: str, advice: str) -> NDArray[np.float64]:
        values = parse_numbers(self.cells[index])
        faulty = ~np.isfinite(values)
        if faulty.any() and b"," in self.cells[index][faulty.argmax()]:
            advice = "Write every number with a decimal point, and no separator for thousands."
        self.refuse(faulty, index, what, f"which is not a finite number. {advice}")
        return values

    def whole_numbers(self, index: int, what: str, advice: str) -> list[int]:
        values = self.numbers(index, what, advice)
        self.refuse(values % 1 != 0, index, what, f"which is not a whole number. {advice}")
        self.refuse(abs(values) > limits.GRADE, index, what, f"which is too large. {advice}")
        return values.astype(int).tolist()


def _are_plain_words(ids: Ids) -> bool:
    """A quick look at all the bytes, which spares most files a look at each id."""
    if ids.dtype == object:
        return False
    octets, lengths = ids.view(np.uint8), np.strings.str_len(ids)
    visible = np.count_nonzero((octets > ord(" ")) & (octets != ord("+")))
    return bool(lengths.all() and visible == lengths.sum())


def open_table(source: InputFile, roles: Roles, layout: str) -> TableReader:
    """`layout` is a sentence that says what the columns should be."""
    blocks = map(_as_utf8, read_blocks(source, most=limits.TABLE_BYTES))
    stream = io.BytesIO(next(blocks, b""))
    sample = _sample_lines(stream)
    dialect = sniff_dialect([line.decode().rstrip("\r\n") for line in sample], roles)
    if dialect is None:
        for number, line in enumerate(sample, 1):
            if text := line.decode().strip():
                raise source.error(f"found {shorten(text)!r}, and no rows. {layout}", number)
        raise source.error(f"is empty. {layout}")
    if dialect.width > limits.TABLE_COLUMNS:
        raise source.error(f"has over {limits.TABLE_COLUMNS:,} columns, which is the limit.")
    body = chain([stream.getvalue()[sum(map(len, sample[: dialect.skipped])) :]], blocks)
    notes = [f"Line {line} was skipped as a title or header." for line in dialect.titles]
    named = _match_header(source, dialect, roles)
    return TableReader(source, dialect, named, notes, _split_body(source, body, dialect))


def _sample_lines(stream: io.BytesIO) -> list[bytes]:
    sample: list[bytes] = []
    filled = 0
    while filled < _SAMPLE_LINES and (line := stream.readline()):
        sample.append(line)
        filled += bool(line.strip(b" \t\r\n,;")) and not line.startswith(b"#")
    return sample


def _match_header(source: InputFile, dialect: Dialect, roles: Roles) -> Mapping[str, int]:
    header = dialect.header
    if not header or len(header) == dialect.width:
        return find_roles(header, roles)
    if len(header) == dialect.width - 1 and dialect.first_row[0] in ("0", "1"):
        return find_roles(["", *header], roles)  # R and pandas leave row numbers unnamed.
    raise source.error(
        f"found {count_of(dialect.width, 'field')}, but the header names {len(header)}. "
        "Name every column, or remove the header.",
        dialect.skipped + 1,
    )


def _split_body(source: InputFile, blocks: Iterator[bytes], dialect: Dialect) -> Iterator[Batch]:
    if dialect.delimiter is None:
        return split_whitespace(blocks, dialect.skipped + 1)
    # Under a header the first cell may be a query, and a query may be a hashtag.
    comment = "# " if dialect.header else "#"
    return split_csv(source, blocks, dialect.delimiter, dialect.skipped + 1, comment)


def _as_utf8(block: bytes) -> bytes:
    if block.isascii():
        return block
    text = decode(block).replace("\ufeff", "").replace("\xa0", " ")
    return text.encode(errors="replace")
