"""Read the columns of a table, such as a run or qrels, reporting errors by line number."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids, number_ids
from qrelay.data.topics import canonical_topic
from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.delimited import ROUNDED_ID
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.mapping import Schema, mapping_error
from qrelay.formats.tables.cells import Batch, ColumnBuilder
from qrelay.formats.tables.dialects import Dialect
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.wording import count_of, name_some, shorten

_SPACE = re.compile(rb"[\x00- ]")
_ROUNDED = re.compile(ROUNDED_ID.pattern.encode())


@dataclass
class TableReader:
    """An open table whose header and first row are known, and whose columns can be loaded once."""

    file: InputFile
    schema: Schema
    # Such as "CSV" or "JSON Lines".
    format: str
    dialect: Dialect
    # The column of each role that the header or a mapping names.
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

    def complete_layout(self, guessed: Mapping[str, int]) -> dict[str, int]:
        """Add guessed roles to the mapped ones. A partly recognised header must agree with them."""
        taken = self.roles.values()
        layout = {role: at for role, at in guessed.items() if at not in taken} | dict(self.roles)
        named = {} if self.roles else find_roles(self.dialect.names, self.schema.roles)
        is_contradicted = len(named) > 1 and any(layout.get(r, at) != at for r, at in named.items())
        # One name may be a word of a title, unless it plainly heads a first column of documents.
        is_contradicted |= named.get("document") == 0 and self.dialect.names[0].lower() != "id"
        if is_contradicted or not {"topic", "document"} <= layout.keys():
            raise self.mapping_error(
                "the header does not say which columns hold the topic and the document.",
                max(self.dialect.titles, default=None),
            )
        return layout

    def mapping_error(self, problem: str, line: int | None = None) -> InputError:
        """Build a refusal that lists the columns and names the option that maps them."""
        return mapping_error(self.file, problem, self.dialect.names, self.schema, line)


@dataclass
class Columns:
    """The loaded columns of a table as text, with methods that parse and validate them."""

    table: TableReader
    cells: dict[int, Ids]
    # Zero for a row that has no line of its own, as in nested JSON.
    lines: NDArray[np.intp]

    def error(self, row: int | np.integer, problem: str) -> InputError:
        if not self.lines[row]:
            topic, document = (self.table.roles[role] for role in ("topic", "document"))
            pair = (
                f"topic {self.format_cell(row, topic)}, document {self.format_cell(row, document)}"
            )
            problem = f"at {pair}: {problem}"
        return self.table.file.error(problem, self.lines[row])

    def format_cell(self, row: int | np.integer, index: int) -> str:
        return shorten(self.cells[index][row].decode())

    def refuse(self, invalid: NDArray[np.bool_], index: int, what: str, why: str) -> None:
        """Raise an error for the first invalid row, if there is one."""
        for row in np.flatnonzero(invalid)[:1]:
            raise self.error(row, f"the {what} is {self.format_cell(row, index)!r}, {why}")

    def drop_empty(self, index: int, what: str) -> "Columns":
        """Leave out the rows that have nothing in a column, with a note."""
        return self.keep_rows(self.cells[index] != b"", what)

    def keep_rows(self, rows: NDArray[np.bool_], what: str) -> "Columns":
        """Select rows, with a note that the others lack `what`."""
        if not (count := int((~rows).sum())):
            return self
        self.table.notes.append(f"Left out for having no {what}: {count_of(count, 'row')}.")
        return self.select_rows(rows)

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
        if invalid.all() and len(invalid):
            problem = f"the {what} is {self.format_cell(0, index)!r}, which is not a finite number."
            raise self.table.mapping_error(f"{problem} {advice}".strip(), self.lines[0])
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
