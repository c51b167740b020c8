"""Find where a run ranks the documents that the judgments list, for every topic at once."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import encode_ids, hash_pairs
from qrelay.data.qrels import ByPair
from qrelay.data.runs import Run

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


class Graded(NamedTuple):
    """Documents grouped by topic and in order of rank, which counts from 1."""

    topic_count: int
    topics: Ints
    ranks: Ints
    grades: Ints

    def where(self, kept: NDArray[np.bool_]) -> "Graded":
        return Graded(self.topic_count, self.topics[kept], self.ranks[kept], self.grades[kept])

    def top(self, cutoff: int | None) -> "Graded":
        return self.where(self.ranks <= cutoff) if cutoff else self

    def total(self, values: NDArray[np.generic] | None = None) -> Floats:
        """The sum for each topic of these values, or the count of its documents."""
        return np.bincount(self.topics, values, self.topic_count).astype(float)

    def above(self, flags: NDArray[np.bool_] | None = None) -> Ints:
        """For each document, how many (flagged) documents of its topic come before it."""
        before = np.arange(len(self.topics)) if flags is None else np.cumsum(flags) - flags
        starts = np.flatnonzero(np.diff(self.topics, prepend=-1))
        return before - np.repeat(before[starts], np.diff(starts, append=len(before)))


class Match(NamedTuple):
    found: Graded
    # Every listed document, best first.
    ideal: Graded
    # How many documents the run has for each topic.
    lengths: Ints


class GradeIndex:
    """Judgments laid out once, to match any number of runs against."""

    def __init__(self, grades: ByPair[int]) -> None:
        self._numbers = {topic: number for number, topic in enumerate(grades)}
        topics = np.repeat(np.arange(len(grades)), list(map(len, grades.values())))
        values = np.fromiter(chain.from_iterable(map(dict.values, grades.values())), np.intp)
        best = values[np.lexsort((-values, topics))]
        unranked = Graded(len(grades), topics, topics, best)
        self._ideal = unranked._replace(ranks=unranked.above() + 1)

        documents = encode_ids(list(chain.from_iterable(grades.values())))
        hashes = hash_pairs(topics, documents)
        order = np.argsort(hashes)
        self._hashes, self._documents, self._grades = hashes[order], documents[order], values[order]
        # Most retrieved documents are not listed, and one look at this table rules them out.
        bits = len(hashes).bit_length() + 4
        self._shift = np.uint64(64 - bits)
        self._maybe_listed = np.zeros(2**bits, bool)
        self._maybe_listed[hashes >> self._shift] = True

    def match(self, run: Run) -> Match:
        numbers = np.array([self._numbers.get(topic, -1) for topic in run.topics], np.intp)
        sizes = np.diff(run.bounds)
        topics = np.repeat(numbers, sizes)
        hashes = hash_pairs(topics, run.documents)
        rows = np.flatnonzero(self._maybe_listed.take((hashes >> self._shift).view(np.int64)))
        places = np.searchsorted(self._hashes[:-1], hashes[rows])
        same = self._hashes[places] == hashes[rows]
        same &= self._documents[places] == run.documents[rows]
        rows, places = rows[same], places[same]
        ranks = rows + 1 - run.bounds[np.searchsorted(run.bounds, rows, "right") - 1]
        lengths = np.zeros(len(self._numbers), np.intp)
        lengths[numbers[numbers >= 0]] = sizes[numbers >= 0]
        found = Graded(len(lengths), topics[rows], ranks, self._grades[places])
        return Match(found, self._ideal, lengths)


def ratio(parts: Floats, wholes: NDArray[np.number]) -> Floats:
    """0 where the whole is 0."""
    return np.divide(parts, wholes, out=np.zeros(len(parts)), where=wholes > 0)
