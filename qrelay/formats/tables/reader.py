"""Read the columns of a table, such as a run or qrels, reporting errors by line number."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids, number_ids
from qrelay.data.topics import canonical_topic
from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.fields import Roles, find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.text import decode, read_blocks
from qrelay.formats.tables.cells import Batch, ColumnBuilder, split_csv, split_whitespace
from qrelay.formats.tables.dialects import Dialect, sniff_dialect
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.wording import count_of, name_some, shorten

_SAMPLE_LINES = 40
_SPACE = re.compile(rb"[\x00- ]")
# A long numeric id that a spreadsheet has converted to scientific notation.
_ROUNDED = re.compile(rb"\d[.,]\d+E\+\d\d")


@dataclass
class TableReader:
    """An open table whose header and first row are known, and whose columns can be loaded once."""

    file: InputFile
    dialect: Dialect
    # The column of each role that the header names.
    roles: Mapping[str, int]
    notes: list[str]
    _batches: Iterator[Batch]

    @property
    def width(self) -> int:
        return self.dialect.width

    def load(self, indices: Iterable[int]) -> "Columns":
        """Read the rest of the file, keeping the columns with these indices."""
        builders = {index: ColumnBuilder() for index in indices}
        lines, count = [], 0
        for batch in self._batches:
            if not len(batch.lines):
                continue
            self._check_widths(batch)
            count += len(batch.lines)
            if count > limits.TABLE_ROWS:
                raise self.file.error(f"has over {limits.TABLE_ROWS:,} rows, which is the limit.")
            lines.append(batch.lines)
            for index, builder in builders.items():
                builder.extend(batch.take_column(index))
        if not lines:
            raise self.file.error("has no rows.")
        columns = {index: builder.column for index, builder in builders.items()}
        return Columns(self, columns, np.concatenate(lines))

    def check_layout(self, layout: Mapping[str, int], roles: Roles) -> None:
        """Check that a partly recognised header agrees with the guessed layout."""
        for line, title in self.dialect.titles.items():
            named = find_roles(title, roles) if len(title) == self.width else {}
            if len(named) > 1 and any(layout.get(role, at) != at for role, at in named.items()):
                raise self.file.error(
                    f"the header ({shorten(', '.join(title))}) does not say which columns hold "
                    "the topic and the document. Call them topic and document.",
                    line,
                )

    def _check_widths(self, batch: Batch) -> None:
        for row in np.flatnonzero(batch.widths != self.width)[:1]:
            raise self.file.error(
                f"found {count_of(batch.widths[row], 'field')} where other lines have "
                f"{self.width}. Look for a missing value, or a space or separator inside an id.",
                batch.lines[row],
            )


@dataclass
class Columns:
    """The loaded columns of a table as text, with methods that parse and validate them."""

    table: TableReader
    cells: dict[int, Ids]
    lines: NDArray[np.intp]

    def error(self, row: int | np.integer, problem: str) -> InputError:
        return self.table.file.error(problem, self.lines[row])

    def format_cell(self, row: int | np.integer, index: int) -> str:
        return shorten(self.cells[index][row].decode())

    def refuse(self, invalid: NDArray[np.bool_], index: int, what: str, why: str) -> None:
        """Raise an error for the first invalid row, if there is one."""
        for row in np.flatnonzero(invalid)[:1]:
            raise self.error(row, f"the {what} is {self.format_cell(row, index)!r}, {why}")

    def select_rows(self, rows: NDArray[np.bool_]) -> "Columns":
        cells = {index: column[rows] for index, column in self.cells.items()}
        return Columns(self.table, cells, self.lines[rows])

    def parse_topics(self, index: int) -> tuple[list[str], NDArray[np.intp]]:
        """Return the topic ids in order of appearance, and each row's index into them.

        A number that is spelt in two ways, as 7 and 007, is one topic with the first spelling.
        """
        raw, numbers = number_ids(self.cells[index])
        if "" in raw:
            self.refuse(numbers == raw.index(""), index, "topic", "which is empty.")
        first: dict[str, str] = {}
        ids = [first.setdefault(canonical_topic(topic), topic) for topic in raw]
        positions = {topic: position for position, topic in enumerate(first.values())}
        merged = [positions[topic] for topic in ids]
        if pairs := [f"{id_} and {own}" for own, id_ in zip(raw, ids, strict=True) if own != id_]:
            self.table.notes.append(f"Read as one topic: {name_some(pairs)}.")
        return list(positions), np.array(merged, np.intp)[numbers]

    def parse_documents(self, index: int) -> Ids:
        """Return a column of document ids, refusing those with spaces or in scientific notation."""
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

    def parse_floats(self, index: int, what: str, advice: str) -> NDArray[np.float64]:
        """Parse a column of finite numbers. `what` and `advice` go into the error message."""
        values = parse_numbers(self.cells[index])
        invalid = ~np.isfinite(values)
        if invalid.any() and b"," in self.cells[index][invalid.argmax()]:
            advice = "Write every number with a decimal point, and no separator for thousands."
        self.refuse(invalid, index, what, f"which is not a finite number. {advice}")
        return values

    def parse_integers(self, index: int, what: str, advice: str) -> list[int]:
        values = self.parse_floats(index, what, advice)
        self.refuse(values % 1 != 0, index, what, f"which is not a whole number. {advice}")
        self.refuse(abs(values) > limits.GRADE, index, what, f"which is too large. {advice}")
        return values.astype(int).tolist()


def _are_plain_words(ids: Ids) -> bool:
    """Check in bulk that no id is empty or has a space or `+`, which spares checking each."""
    if ids.dtype == object:
        return False
    octets, lengths = ids.view(np.uint8), np.strings.str_len(ids)
    visible = np.count_nonzero((octets > ord(" ")) & (octets != ord("+")))
    return bool(lengths.all() and visible == lengths.sum())


def open_table(file: InputFile, roles: Roles, layout: str) -> TableReader:
    """Open a table and detect its dialect.

    `layout` is a sentence for error messages that says what the columns should be.
    """
    blocks = map(_convert_to_utf8, read_blocks(file, max_bytes=limits.TABLE_BYTES))
    stream = io.BytesIO(next(blocks, b""))
    sample = _sample_lines(stream)
    dialect = sniff_dialect([line.decode().rstrip("\r\n") for line in sample], roles)
    if dialect is None:
        for number, line in enumerate(sample, 1):
            if text := line.decode().strip():
                raise file.error(f"found {shorten(text)!r}, and no rows. {layout}", number)
        raise file.error(f"is empty. {layout}")
    if dialect.width > limits.TABLE_COLUMNS:
        raise file.error(f"has over {limits.TABLE_COLUMNS:,} columns, which is the limit.")
    body = chain([stream.getvalue()[sum(map(len, sample[: dialect.skipped])) :]], blocks)
    notes = [f"Line {line} was skipped as a title or header." for line in dialect.titles]
    named = _match_header(file, dialect, roles)
    return TableReader(file, dialect, named, notes, _split_body(file, body, dialect))


def _sample_lines(stream: io.BytesIO) -> list[bytes]:
    sample: list[bytes] = []
    row_count = 0
    while row_count < _SAMPLE_LINES and (line := stream.readline()):
        sample.append(line)
        row_count += bool(line.strip(b" \t\r\n,;")) and not line.startswith(b"#")
    return sample


def _match_header(file: InputFile, dialect: Dialect, roles: Roles) -> Mapping[str, int]:
    header = dialect.header
    if not header or len(header) == dialect.width:
        return find_roles(header, roles)
    if len(header) == dialect.width - 1 and dialect.first_row[0] in ("0", "1"):
        return find_roles(["", *header], roles)  # R and pandas leave row numbers unnamed.
    raise file.error(
        f"found {count_of(dialect.width, 'field')}, but the header names {len(header)}. "
        "Name every column, or remove the header.",
        dialect.skipped + 1,
    )


def _split_body(file: InputFile, blocks: Iterator[bytes], dialect: Dialect) -> Iterator[Batch]:
    if dialect.delimiter is None:
        return split_whitespace(blocks, dialect.skipped + 1)
    # Under a header the first cell may be a query, and a query may be a hashtag.
    comment = "# " if dialect.header else "#"
    return split_csv(file, blocks, dialect.delimiter, dialect.skipped + 1, comment)


def _convert_to_utf8(block: bytes) -> bytes:
    if block.isascii():
        return block
    text = decode(block).replace("\ufeff", "").replace("\xa0", " ")
    return text.encode(errors="replace")
