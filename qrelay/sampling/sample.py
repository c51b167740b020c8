"""The random sample that is stored with a topic."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool


@dataclass(frozen=True)
class Extension:
    """A second sample of the same frame, independent of the first. It is only appended to.

    Each document has a rank value: a uniform random number over its weight. The sample is
    the documents with the smallest (sequential Poisson sampling; Ohlsson, 1998).
    """

    # By rank value. Spare ones follow those that the extension needs.
    documents: tuple[int, ...] = ()
    draw_probabilities: tuple[float, ...] = ()
    rank_values: tuple[float, ...] = ()
    # How many judgments it gets. A document that is in the first sample costs none.
    size: int = 0

    @staticmethod
    def weigh(draw_probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
        """Weigh documents more evenly than the first sample does.

        Its few judgments in the tail of the pool leave the number of relevant documents uncertain,
        and that error would otherwise come to outweigh all others.
        """
        return np.sqrt(draw_probabilities)


@dataclass(frozen=True)
class Sample:
    """A topic's statAP sample, and MTC's picks beside it. Documents are positions in the pool.

    Inclusion probabilities follow from this and the judgments alone. The draws never change.
    MTC's picks are only appended to, and each new one comes with its own reserve.
    """

    # In draw order. Spare draws follow the first `size`, to replace those that cost no judgment.
    documents: tuple[int, ...]
    # Each one's probability of being selected by a single draw.
    draw_probabilities: tuple[float, ...]
    # How many judgments the sample gets.
    size: int
    # The sampling frame: how many runs and documents the pool had at the draw.
    frame_runs: int
    frame_documents: int
    # How many judgments MTC gets, and the documents that it has picked so far.
    mtc_size: int = 0
    mtc_picks: tuple[int, ...] = ()
    # MTC's latest pick and the runners-up for the rest of its share. The desk falls back on them
    # while no worker stores new picks.
    mtc_reserve: tuple[int, ...] = ()
    # What top-ups have added.
    extension: Extension = Extension()

    def cut_frame(self, pool: Pool) -> Pool:
        """Cut a pool back to the sampling frame."""
        runs, documents = self.frame_runs, self.frame_documents
        return Pool(pool.documents[:documents], pool.ranks[:runs, :documents], pool.depth)
