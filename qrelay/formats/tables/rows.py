"""Split a table's text into batches of rows, telling rows from comments and other stray lines."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from qrelay.formats.io.delimited import Row, read_csv
from qrelay.formats.io.files import InputFile
from qrelay.formats.tables.cells import Batch, batch_rows, split_delimited, split_whitespace
from qrelay.formats.tables.dialects import Dialect, IsValue, split_after_query, split_row
from qrelay.wording import count_of

_DIGITS = re.compile(r"\d+")
# The column of a TREC run's tag, after which trec_eval ignores everything.
_TAG = 5
_COMMENTED_OUT = "Skipped as commented out with #"
_QUERY_ONLY = "Left out for having only a query"
_EXTRA_FIELDS = "Ignored the fields after the run's name"


class RowSplitter:
    """Splits regular blocks of lines in bulk, and any other block line by line."""

    def __init__(self, file: InputFile, dialect: Dialect, is_value: IsValue, is_run: bool) -> None:
        self.file, self.dialect, self.is_value = file, dialect, is_value
        self.has_tag = is_run and dialect.width > _TAG and not dialect.header
        self._counts: Counter[str] = Counter()
        columns = list(zip(*dialect.rows, strict=True))
        self._value_columns = [n for n in range(2, dialect.width) if all(map(is_value, columns[n]))]
        self._has_iteration = dialect.width > 3 and set(columns[1]) <= {"0", "Q0"}
        # The forms of the topic ids, such as 0 or MB0, unless any of them could be a query.
        are_numbered = all(_DIGITS.search(id_) and " " not in id_ for id_ in columns[0])
        has_ids = are_numbered and not dialect.starts_with_query
        self._id_forms = {_DIGITS.sub("0", id_) for id_ in columns[0] if has_ids}

    def split(self, blocks: Iterator[bytes], notes: list[str]) -> Iterator[Batch]:
        """Yield the rows of blocks of UTF-8 lines, and then add notes on what was left out."""
        delimiter, line = self.dialect.delimiter, self.dialect.skipped + 1
        for block in blocks:
            if delimiter and (delimiter == " " or b'"' in block):
                # A quoted cell may go on into the next block.
                yield from batch_rows(self._read_rows(chain([block], blocks), line))
                break
            batch = (
                split_delimited(block, delimiter, line)
                if delimiter
                else split_whitespace(block, line)
            )
            if batch and batch.is_regular(self.dialect.width):
                yield batch
            else:
                yield from batch_rows(self._read_rows([block], line))
            line += batch.line_count if batch else block.count(b"\n")
        notes += [f"{what}: {count_of(count, 'line')}." for what, count in (+self._counts).items()]

    def _read_rows(self, blocks: Iterable[bytes], first_line: int) -> Iterator[Row]:
        delimiter, width = self.dialect.delimiter, self.dialect.width
        lines = (line.decode() for block in blocks for line in io.BytesIO(block))
        # Comments become blank lines, so that the line numbers stay right.
        lines = ("\n" if "#" in line and self._is_comment(line) else line for line in lines)
        if delimiter:
            rows = read_csv(self.file, lines, delimiter, first_line)
        else:
            rows = enumerate(map(self._split_words, lines), first_line)
        for number, cells in rows:
            if len(cells) == width or (cells and self._fit_row(number, cells)):
                yield number, cells

    def _split_words(self, line: str) -> list[str]:
        cells = split_after_query(line)
        # Without its empty cell, the row is refused as too short.
        return list(filter(None, cells)) if len(cells) == self.dialect.width else line.split()

    def _is_comment(self, line: str) -> bool:
        """Return whether a line starts with # and is not a row, as that of a hashtag would be.

        A line with a row's shape is a comment only if the other rows start with numbered ids, and
        it has such an id or could be prose.
        """
        if not line.lstrip(" ").startswith("#"):
            return False
        cells = split_row(line, self.dialect.delimiter)
        if not self._has_row_shape(cells):
            return True
        is_spaced, form = " " in cells[0], _DIGITS.sub("0", cells[0].lstrip("# "))
        is_hidden_row = form in self._id_forms and (is_spaced or not self.dialect.header)
        # Prose has spaces too, so they alone are weak evidence of a row.
        is_prose = cells[0].startswith("# ") or not (self.dialect.delimiter or "\t" in line)
        could_be_id = form in self._id_forms or self._has_iteration
        is_remark = is_prose and bool(self._id_forms) and not could_be_id
        self._counts[_COMMENTED_OUT] += is_hidden_row or is_remark
        return is_hidden_row or is_remark

    def _has_row_shape(self, cells: list[str]) -> bool:
        if len(cells) != self.dialect.width or not cells[0].strip("#"):
            return False
        if self._has_iteration and cells[1].upper() not in ("0", "Q0", "E"):
            return False
        # Under a header a bad value is to be refused, as on any other row.
        is_delimited = self.dialect.header and self.dialect.delimiter
        if is_delimited and not cells[0].startswith("# ") and cells[1:] != self.dialect.header[1:]:
            return True
        # The last is enough, and earlier ones may be document ids that are numbers by chance.
        return all(not cells[n] or self.is_value(cells[n]) for n in self._value_columns[-1:])

    def _fit_row(self, line: int, cells: list[str]) -> bool:
        """Give a row the table's width, or return False to skip it, or refuse it."""
        width = self.dialect.width
        # Quepid writes such a row for a query that has no ratings.
        if not any(cells[1:]) and self.dialect.starts_with_query:
            self._counts[_QUERY_ONLY] += 1
            return False
        # The tag's place shows that the extra fields follow it, and are not parts of an id.
        is_tagged = self.has_tag and cells[_TAG : _TAG + 1] == [self.dialect.first_row[_TAG]]
        if is_tagged and "Q0" not in cells[_TAG:]:
            self._counts[_EXTRA_FIELDS] += len(cells) > _TAG + 1
            cells[:] = [*cells, *[""] * width][:width]
            return True
        raise self.file.error(
            f"found {count_of(len(cells), 'field')} where other lines have {width}. "
            "Look for a missing value, or a space or separator inside an id.",
            line,
        )
