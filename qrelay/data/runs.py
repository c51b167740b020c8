"""A search system's ranked documents for each topic."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids, decode_ids, encode_ids
from qrelay.data.topics import describe_spellings, match_topics
from qrelay.errors import InputError
from qrelay.wording import name_some

# A session system gives three lists, as in `essex.RL1`.
SESSION_LIST = re.compile(r"(?P<system>.+)[._-]RL(?P<list>[123])", re.IGNORECASE)
# One topic's list as each document's rank, best first. Ranks count from 1, and can have gaps.
DocumentRanks = Mapping[str, int]


class Ranking(NamedTuple):
    """One topic's documents, best first."""

    documents: list[str]
    scores: NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A run as columns, grouped by topic and best first.

    Topic i has rows bounds[i] to bounds[i + 1].
    """

    name: str
    topics: tuple[str, ...]
    bounds: NDArray[np.intp]
    documents: Ids
    scores: NDArray[np.float64]
    # The file's rank column as it was written. It is reported on, and never decides the order.
    stated_ranks: Ids | None = None
    # What the reader had to assume or skip.
    notes: tuple[str, ...] = ()
    # Each row's rank, if the lists are partial. Otherwise a row's position is its rank.
    partial_ranks: NDArray[np.intp] | None = None

    @classmethod
    def from_scores(cls, name: str, scores: Mapping[str, Mapping[str, float]]) -> Self:
        lists = {topic: scored for topic, scored in scores.items() if scored}
        values = np.array([score for scored in lists.values() for score in scored.values()], float)
        if not np.isfinite(values).all():
            raise InputError(f"Run {name} has a score that is not a finite number.")
        return cls.from_rows(
            name,
            list(lists),
            np.repeat(np.arange(len(lists)), [len(scored) for scored in lists.values()]),
            encode_ids([document for scored in lists.values() for document in scored]),
            values,
        )

    @classmethod
    def from_ranks(cls, name: str, lists: Mapping[str, DocumentRanks]) -> Self:
        """Build a partial run, of which only some documents are known, at their true ranks."""
        bounds = np.cumsum([0, *map(len, lists.values())])
        documents = encode_ids([document for ranks in lists.values() for document in ranks])
        ranks = np.array([rank for by in lists.values() for rank in by.values()], np.intp)
        return cls(name, tuple(lists), bounds, documents, -ranks.astype(float), partial_ranks=ranks)

    @classmethod
    def from_rows(
        cls,
        name: str,
        topics: Sequence[str],
        topic_numbers: NDArray[np.intp],
        documents: Ids,
        scores: NDArray[np.float64],
        stated_ranks: Ids | None = None,
    ) -> Self:
        order = _best_first(topic_numbers, documents, scores)
        bounds = np.searchsorted(topic_numbers[order], np.arange(len(topics) + 1))
        ranks = None if stated_ranks is None else stated_ranks.take(order)
        return cls(name, tuple(topics), bounds, documents.take(order), scores[order], ranks)

    def __repr__(self) -> str:
        return f"<Run {self.name}: {len(self.topics)} topics, {len(self.scores)} documents>"

    @cached_property
    def _rows(self) -> dict[str, slice]:
        bounds = self.bounds.tolist()
        return dict(zip(self.topics, map(slice, bounds, bounds[1:]), strict=True))

    def rows(self, topic: str) -> slice:
        return self._rows.get(topic, slice(0, 0))

    def ranking(self, topic: str) -> Ranking:
        """Return a topic's list, which is empty if the run omits the topic."""
        rows = self.rows(topic)
        return Ranking(decode_ids(self.documents[rows]), self.scores[rows])

    def document_ranks(self, topic: str) -> DocumentRanks:
        rows = self.rows(topic)
        ranks = self.ranks_at(np.arange(rows.start, rows.stop)).tolist()
        return dict(zip(decode_ids(self.documents[rows]), ranks, strict=True))

    def ranks_at(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        if self.partial_ranks is not None:
            return self.partial_ranks[rows]
        return rows + 1 - self.bounds[np.searchsorted(self.bounds, rows, "right") - 1]

    def with_topic_ids(self, known: Collection[str]) -> Self:
        """Spell the topics as `known` does, such as 007 for 7, with a note if any differ."""
        if not (spellings := match_topics(self.topics, known)):
            return self
        topics = tuple(spellings.get(topic, topic) for topic in self.topics)
        return replace(self, topics=topics, notes=(*self.notes, *describe_spellings(spellings)))

    def select_rows(self, rows: NDArray[np.intp]) -> Self:
        """Keep only these rows, which must be in order. The ranks close up."""
        return replace(
            self,
            bounds=np.searchsorted(rows, self.bounds),
            documents=self.documents[rows],
            scores=self.scores[rows],
            stated_ranks=None,
            partial_ranks=None,
        )

    def truncate(self, depth: int | None) -> Self:
        """Keep each topic's documents down to this rank, or all of them if it is None."""
        if depth is None:
            return self
        rows = np.flatnonzero(self.ranks_at(np.arange(len(self.scores))) <= depth)
        ranks = None if self.partial_ranks is None else self.partial_ranks[rows]
        return replace(self.select_rows(rows), partial_ranks=ranks)

    def require_shared_topic(self, topics: Collection[str], holder: str) -> None:
        if self._rows.keys().isdisjoint(topics):
            raise InputError(
                f"Run {self.name} shares no topic with {holder}: it has {name_some(self.topics)}, "
                f"and they have {name_some(topics)}. Make the topic ids agree."
            )


def _best_first(
    topics: NDArray[np.intp], documents: Ids, scores: NDArray[np.float64]
) -> NDArray[np.intp]:
    """Order the rows as trec_eval 10 does: by score, then by id, both descending."""
    steps = np.diff(topics)
    if ((steps < 0) | ((steps == 0) & (scores[1:] > scores[:-1]))).any():
        order = np.lexsort((-scores, topics))
        topics, scores = topics[order], scores[order]
    else:
        order = np.arange(len(scores))
    same = (topics[1:] == topics[:-1]) & (scores[1:] == scores[:-1])
    if same.any():
        follows = np.r_[False, same]
        tied = np.flatnonzero(follows | np.r_[same, False])
        # One sort of ids, each behind its tie's number, is 3 times as fast as a two-key sort.
        # The number ends in a byte that is not zero, since numpy would drop that.
        ties = (len(tied) - np.cumsum(~follows[tied])) * 256 + 1
        rows = order[tied]
        keys = ties.astype(">u8").view("S8") + documents[rows]
        order[tied] = rows[np.argsort(keys, kind="stable")[::-1]]
    return order
