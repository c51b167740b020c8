"""Gather a table's rows by topic and document."""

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
    """The topic and document of each row."""

    def __init__(self, columns: Columns, layout: Mapping[str, int]) -> None:
        self.columns = columns
        self.topics, self.numbers = columns.topics(layout["topic"])
        self.documents = decode_ids(columns.documents(layout["document"]))

    def topic_of_rows(self) -> Iterable[str]:
        return map(self.topics.__getitem__, self.numbers.tolist())

    def gather(self, values: list[T], what: str = "grade") -> ByPair[T]:
        table: ByPair[T] = {topic: {} for topic in self.topics}
        starts = np.flatnonzero(np.diff(self.numbers, prepend=-1)).tolist()
        for start, end in pairwise([*starts, len(values)]):
            stretch = zip(self.documents[start:end], values[start:end], strict=True)
            table[self.topics[self.numbers[start]]].update(stretch)
        if repeats := len(values) - sum(map(len, table.values())):
            self._refuse_conflicts(values, what)
            note = (
                f"Counted once, since an earlier line says the same: {count_of(repeats, 'line')}."
            )
            if note not in self.columns.table.notes:
                self.columns.table.notes.append(note)
        return table

    def conflict(self, row: int, what: str, earlier: object, value: object) -> Exception:
        return self.columns.error(
            row,
            f"document {shorten(self.documents[row])} of topic "
            f"{shorten(self.topics[self.numbers[row]])} has the {what} {value}, but {earlier} "
            "on an earlier line. Keep one of the two.",
        )

    def _refuse_conflicts(self, values: list[T], what: str) -> None:
        seen: dict[tuple[str, str], T] = {}
        for row, pair in enumerate(zip(self.topic_of_rows(), self.documents, strict=True)):
            if (earlier := seen.setdefault(pair, values[row])) != values[row]:
                raise self.conflict(row, what, earlier, values[row])
