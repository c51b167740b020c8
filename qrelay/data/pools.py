"""A topic's candidate documents and where each run ranks them."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import DocumentRanks

DEFAULT_DEPTH = 100
DEEPEST_RANK = 1000


@dataclass(frozen=True, eq=False)
class Pool:
    """A topic's candidate documents, with each run's ranks for them.

    A document is identified by its position here, which never changes: a pool only grows.
    `ranks[run, document]` counts from 1 and is 0 where the run lacks the document. Ranks can
    have gaps, since a run also retrieves documents outside the pool; those are not relevant.
    """

    documents: tuple[str, ...]
    ranks: NDArray[np.uint16]
    depth: int = DEFAULT_DEPTH

    def __len__(self) -> int:
        return len(self.documents)

    def select(self, kept: Container[str]) -> "Pool":
        """Make a pool of those documents that are in `kept`."""
        places = [place for place, document in enumerate(self.documents) if document in kept]
        return Pool(tuple(self.documents[p] for p in places), self.ranks[:, places], self.depth)

    def document_ranks(self, run: int) -> DocumentRanks:
        listed = sorted(zip(self.ranks[run].tolist(), self.documents, strict=True))
        return {document: rank for rank, document in listed if rank}


def rank_weights(length: int) -> NDArray[np.float64]:
    """Compute the AP prior over a list's ranks (Aslam and Pavlu, 2007). The weights sum to 1."""
    reciprocals = 1 / np.arange(length, 0, -1)
    return (1 + np.cumsum(reciprocals)[::-1]) / (2 * length)
