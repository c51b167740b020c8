"""Group a table's rows by topic and document."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

import numpy as np

from qrelay.data.ids import decode_ids
from qrelay.data.qrels import ByPair
from qrelay.formats.tables.reader import Columns
from qrelay.wording import count_of, shorten

T = TypeVar("T")


class Pairs:
    """The topic and document of each row of a table."""

    def __init__(self, columns: Columns, layout: Mapping[str, int]) -> None:
        self.columns = columns
        self.topics, self.topic_indices = columns.parse_topics(layout["topic"])
        self.documents = decode_ids(columns.parse_documents(layout["document"]))

    def iterate_topics(self) -> Iterable[str]:
        return map(self.topics.__getitem__, self.topic_indices.tolist())

    def group(self, values: list[T], what: str = "grade") -> ByPair[T]:
        """Arrange one value per row as `{topic: {document: value}}`.

        Duplicate rows are counted once if they agree, and refused if they conflict.
        """
        table: ByPair[T] = {topic: {} for topic in self.topics}
        starts = np.flatnonzero(np.diff(self.topic_indices, prepend=-1)).tolist()
        for start, end in pairwise([*starts, len(values)]):
            entries = zip(self.documents[start:end], values[start:end], strict=True)
            table[self.topics[self.topic_indices[start]]].update(entries)
        if duplicates := len(values) - sum(map(len, table.values())):
            self._refuse_conflicts(values, what)
            note = f"Counted once, as duplicates of earlier lines: {count_of(duplicates, 'line')}."
            if note not in self.columns.table.notes:
                self.columns.table.notes.append(note)
        return table

    def conflict_error(self, row: int, what: str, earlier: object, value: object) -> Exception:
        """Build the error for a row that contradicts an earlier one."""
        return self.columns.error(
            row,
            f"document {shorten(self.documents[row])} of topic "
            f"{shorten(self.topics[self.topic_indices[row]])} has the {what} {value}, "
            f"but {earlier} earlier in the file. Keep one of the two.",
        )

    def _refuse_conflicts(self, values: list[T], what: str) -> None:
        seen: dict[tuple[str, str], T] = {}
        for row, pair in enumerate(zip(self.iterate_topics(), self.documents, strict=True)):
            if (earlier := seen.setdefault(pair, values[row])) != values[row]:
                raise self.conflict_error(row, what, earlier, values[row])
