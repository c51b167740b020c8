"""The types of the expected formulas, which score runs from probabilities of relevance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Runs by documents, as in a pool: 0 where a run lacks the document or ranks it past the cutoff.
PoolRanks = NDArray[np.uint16]


class ExpectedScores(NamedTuple):
    """Each run's expected score on one topic, and its gradient."""

    scores: NDArray[np.floating]
    # Runs by documents: the derivative of the score with respect to the document's expected gain.
    gradient: NDArray[np.floating]
