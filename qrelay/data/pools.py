"""A topic's candidate documents and where each run ranks them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

DEFAULT_DEPTH = 100
DEEPEST_RANK = 1000


@dataclass(frozen=True, eq=False)
class Pool:
    """Documents are named by their position here, which never changes: a pool only grows.

    `ranks[run, document]` counts from 1 and is 0 where the run lacks the document. Ranks can
    have gaps, since a run also retrieves documents outside the pool; those are not relevant.
    """

    documents: tuple[str, ...]
    ranks: NDArray[np.uint16]
    depth: int = DEFAULT_DEPTH

    def __len__(self) -> int:
        return len(self.documents)


def rank_weights(length: int) -> NDArray[np.float64]:
    """How much each rank of a list matters to AP (Aslam and Pavlu). The weights sum to 1."""
    reciprocals = 1 / np.arange(length, 0, -1)
    return (1 + np.cumsum(reciprocals)[::-1]) / (2 * length)
