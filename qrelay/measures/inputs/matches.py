"""Ranked lists joined with their judgments, many lists at once.

The lists are one run's topics (`GradeIndex.match`), or one topic's runs (`match_pool` and
`match_draws`).
"""

from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import encode_ids, hash_pairs
from qrelay.data.qrels import ByPair
from qrelay.data.runs import DocumentRanks, Run

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


class RankedGrades(NamedTuple):
    """Judged documents, grouped by list and in order of rank, which counts from 1."""

    list_count: int
    lists: Ints
    ranks: Ints
    grades: Ints
    # In a sample, each document's sampling weight: 1 / inclusion probability.
    weights: Floats | None = None

    def where(self, kept: NDArray[np.bool_]) -> "RankedGrades":
        weights = None if self.weights is None else self.weights[kept]
        columns = self.lists[kept], self.ranks[kept], self.grades[kept]
        return RankedGrades(self.list_count, *columns, weights)

    def top(self, cutoff: int | None) -> "RankedGrades":
        return self.where(self.ranks <= cutoff) if cutoff else self

    def total(self, values: NDArray[Any] | None = None) -> Floats:
        """Sum the weighted values over each list. With no values, count its documents."""
        return np.bincount(self.lists, self._weigh(values), self.list_count).astype(float)

    def above(self, values: NDArray[Any] | None = None) -> NDArray[Any]:
        """Sum the weighted values (or count the documents) ranked above each document."""
        places, terms = _places_in_lists(self.lists), self._weigh(values)
        if terms is None:
            return places
        if terms.dtype == bool:
            before = np.cumsum(terms) - terms
            return before - before[np.arange(len(places)) - places]
        # A row for each list, so that equal lists get equal sums, with no rounding carried over.
        rows = np.zeros((self.list_count, places.max(initial=0) + 2))
        rows[self.lists, places + 1] = terms
        return rows.cumsum(axis=1)[self.lists, places]

    def _weigh(self, values: NDArray[Any] | None) -> NDArray[Any] | None:
        if self.weights is None:
            return values
        return self.weights if values is None else self.weights * values


class Match(NamedTuple):
    """Ranked lists with their judgments: the input of the plain and weighted formulas."""

    retrieved: RankedGrades
    # For each list, all the judged documents of its topic, highest grade first.
    ideal: RankedGrades
    # How many documents each list has, judged or not. Infinite where that is unknown.
    lengths: NDArray[Any]

    def hits(self, min_grade: int, cutoff: int | None = None) -> RankedGrades:
        """Select the relevant documents that the lists retrieve."""
        return self.retrieved.where(self.retrieved.grades >= min_grade).top(cutoff)

    def count_relevant(self, min_grade: int) -> Floats:
        return self.ideal.total(self.ideal.grades >= min_grade)


class GradeIndex:
    """A hash index of judgments, built once to match any number of runs against."""

    def __init__(self, grades: ByPair[int], weights: ByPair[float] | None = None) -> None:
        self._numbers = {topic: number for number, topic in enumerate(grades)}
        topics = np.repeat(np.arange(len(grades)), list(map(len, grades.values())))
        values = np.fromiter(chain.from_iterable(map(dict.values, grades.values())), np.intp)
        self._grades, self._weights = values, None
        if weights is not None:
            self._weights = np.array([weights[t][d] for t, by in grades.items() for d in by])
        best_first = np.lexsort((-values, topics))
        self._ideal = self._select(best_first, topics, _places_in_lists(topics) + 1)

        documents = encode_ids(list(chain.from_iterable(grades.values())))
        hashes = hash_pairs(topics, documents)
        self._order = np.argsort(hashes)
        self._hashes, self._documents = hashes[self._order], documents[self._order]
        # A Bloom filter with one hash, since most retrieved documents are not listed.
        bits = len(hashes).bit_length() + 4
        self._shift = np.uint64(64 - bits)
        self._maybe_listed = np.zeros(2**bits, bool)
        self._maybe_listed[hashes >> self._shift] = True

    def match(self, run: Run) -> Match:
        """Join a run with the judgments. There is a list for each judged topic, in their order."""
        numbers, sizes = self._number_topics(run), np.diff(run.bounds)
        topics = np.repeat(numbers, sizes)
        rows, judgments = self._join(run, topics)
        lengths = np.zeros(len(self._numbers), np.intp)
        lengths[numbers[numbers >= 0]] = sizes[numbers >= 0]
        retrieved = self._select(judgments, topics[rows], run.ranks_at(rows))
        return Match(retrieved, self._ideal, lengths)

    def condense(self, run: Run) -> Run:
        """Remove a run's unjudged documents and, as trec_eval -J does, those graded below 0."""
        rows, judgments = self._join(run, np.repeat(self._number_topics(run), np.diff(run.bounds)))
        return run.select_rows(rows[self._grades[judgments] >= 0])

    def _number_topics(self, run: Run) -> Ints:
        return np.array([self._numbers.get(topic, -1) for topic in run.topics], np.intp)

    def _join(self, run: Run, topics: Ints) -> tuple[Ints, Ints]:
        """Find the run's rows that are listed, and each one's judgment."""
        hashes = hash_pairs(topics, run.documents)
        rows = np.flatnonzero(self._maybe_listed.take((hashes >> self._shift).view(np.int64)))
        places = np.searchsorted(self._hashes[:-1], hashes[rows])
        same = self._hashes[places] == hashes[rows]
        same &= self._documents[places] == run.documents[rows]
        return rows[same], self._order[places[same]]

    def _select(self, judgments: Ints, topics: Ints, ranks: Ints) -> RankedGrades:
        weights = None if self._weights is None else self._weights[judgments]
        return RankedGrades(len(self._numbers), topics, ranks, self._grades[judgments], weights)


def match_pool(
    ranks: NDArray[np.integer], grades: NDArray[np.integer], weights: Floats | None = None
) -> Match:
    """Join one topic's runs with its judgments. There is a list for each run.

    `ranks` is runs by judged documents, with 0 where a run lacks one. `weights` is replicates by
    judged documents; with it, the runs' lists are repeated for each replicate.
    """
    replicates, runs = 1 if weights is None else len(weights), len(ranks)

    def lay_out(ranks: NDArray[np.integer]) -> RankedGrades:
        orders = np.tile(ranks.argsort(axis=1), (replicates, 1))
        lists, documents = np.indices(orders.shape)[0].ravel(), orders.ravel()
        listed = RankedGrades(
            replicates * runs,
            lists,
            ranks[lists % runs, documents].astype(np.intp),
            grades[documents].astype(np.intp),
            None if weights is None else weights[lists // runs, documents],
        )
        return listed.where(listed.ranks > 0)

    ideal_ranks = np.broadcast_to(np.argsort(-grades).argsort() + 1, ranks.shape)
    return Match(lay_out(ranks), lay_out(ideal_ranks), np.full(replicates * runs, np.inf))


def match_draws(ranks: NDArray[np.integer], grades: NDArray[np.integer]) -> Match:
    """Join one topic's runs with draws of its grades. There is a list for each draw and run.

    `ranks` is runs by documents, and `grades` draws by documents. Grades of 0 are left out.
    """
    best_first = -np.sort(-grades)[:, : np.count_nonzero(grades, axis=1).max()]
    ideal_ranks = np.tile(np.arange(best_first.shape[1]) + 1, (len(ranks), 1))
    lengths = np.full(len(grades) * len(ranks), np.inf)
    return Match(rank_draws(ranks, grades), rank_draws(ideal_ranks, best_first), lengths)


def rank_draws(
    ranks: NDArray[np.integer], grades: NDArray[Any], cutoff: int | None = None
) -> RankedGrades:
    """List the documents with a grade above 0 that each run retrieves, for each row of grades."""
    runs, documents = np.nonzero((ranks > 0) & (ranks <= (cutoff or np.inf)))
    listed = ranks[runs, documents].astype(np.intp)
    order = np.lexsort((listed, runs))
    retrieved = grades.take(documents[order], axis=1)
    is_hit = retrieved > 0
    rows = np.repeat(np.arange(len(grades)), np.count_nonzero(is_hit, axis=1))
    cells = np.flatnonzero(is_hit)
    entries = order.take(cells - rows * len(order))
    return RankedGrades(
        len(grades) * len(ranks),
        rows * len(ranks) + runs.take(entries),
        listed.take(entries),
        retrieved.take(cells).astype(np.intp),
    )


def list_ranks(ranks: DocumentRanks, documents: Iterable[str]) -> Ints:
    """Lay one run's ranks out as a row of runs by documents."""
    return np.array([[ranks.get(document, 0) for document in documents]], np.intp)


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Floats:
    """Divide, giving 0 where the denominator is 0."""
    return np.divide(
        numerators, denominators, out=np.zeros(numerators.shape), where=denominators > 0
    )


def _places_in_lists(lists: Ints) -> Ints:
    places = np.arange(len(lists))
    starts = places.copy()
    starts[1:] *= lists[1:] != lists[:-1]
    return places - np.maximum.accumulate(starts)
