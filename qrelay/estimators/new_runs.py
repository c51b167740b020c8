"""Adding a run to pools that were built and judged without it.

The run's unpooled documents join the pools as unjudged, so that the relevance model estimates them.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import DEEPEST_RANK, Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.runs import DocumentRanks, Run
from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.parameters import DEFAULT_PARAMETERS, Parameters


@dataclass(frozen=True, eq=False)
class JudgedPools:
    """Everything that the relevance model's estimates depend on."""

    topics: Sequence[TopicState]
    # By topic, the documents that were kept out of the pool. They count as not relevant.
    excluded: Mapping[str, Collection[str]] = field(default_factory=dict)
    parameters: Parameters = DEFAULT_PARAMETERS

    @property
    def topic_ids(self) -> list[str]:
        return [topic.topic for topic in self.topics]

    @property
    def run_count(self) -> int:
        return len(self.topics[0].pool.ranks)

    def with_run(self, run: Run) -> Self:
        """Add a run as the last row of every pool."""
        topics = [
            _extend_topic(topic, run.document_ranks(topic.topic), self._list_unpooled(topic, run))
            for topic in self.topics
        ]
        return replace(self, topics=topics)

    def find_rows(self, run: Run) -> list[int]:
        """Find the rows that have this run's rankings on every topic, whatever its name."""
        matches = np.ones(self.run_count, bool)
        for topic in self.topics:
            ranks = _make_row(topic.pool.documents, run.document_ranks(topic.topic))
            matches &= (topic.pool.ranks == ranks).all(axis=1)
            if not matches.any() or self._list_unpooled(topic, run):
                return []
        return np.flatnonzero(matches).tolist()

    def count_unpooled(self, run: Run) -> NDArray[np.float64]:
        """Count, by rank, the documents that the run would add to the pools, and all that it has.

        The two rows go down to the pool depth.
        """
        counts = np.zeros((2, max(topic.pool.depth for topic in self.topics)))
        for topic in self.topics:
            top = run.ranking(topic.topic).documents[: topic.pool.depth]
            unpooled = set(self._list_unpooled(topic, run))
            counts[0, : len(top)] += [document in unpooled for document in top]
            counts[1, : len(top)] += 1
        return counts

    def require_shared_document(self, run: Run) -> None:
        """Refuse a run whose estimate would rest on no judgment at all, as when its ids differ."""
        for topic in self.topics:
            if not run.document_ranks(topic.topic).keys().isdisjoint(topic.pool.documents):
                return
        raise InputError(
            f"Run {run.name} retrieves no pooled or judged document, so nothing can be estimated "
            "for it. Make its document ids agree with the judgments."
        )

    def _list_unpooled(self, topic: TopicState, run: Run) -> list[str]:
        known = {*topic.pool.documents, *self.excluded.get(topic.topic, ())}
        ranks = run.document_ranks(topic.topic)
        return [d for d, rank in ranks.items() if rank <= topic.pool.depth and d not in known]


def _extend_topic(topic: TopicState, ranks: DocumentRanks, unpooled: list[str]) -> TopicState:
    documents, added = (*topic.pool.documents, *unpooled), (0, len(unpooled))
    rows = np.vstack([np.pad(topic.pool.ranks, [(0, 0), added]), _make_row(documents, ranks)])
    labels = topic.machine_labels
    return TopicState(
        topic.topic,
        Pool(documents, rows, topic.pool.depth),
        np.pad(topic.grades, added, constant_values=UNJUDGED),
        topic.min_grade,
        machine_labels=None if labels is None else np.pad(labels, added, constant_values=np.nan),
    )


def _make_row(documents: Sequence[str], ranks: DocumentRanks) -> np.ndarray:
    row = np.array([ranks.get(document, 0) for document in documents], np.intp)
    return np.where(row <= DEEPEST_RANK, row, 0).astype(np.uint16)
