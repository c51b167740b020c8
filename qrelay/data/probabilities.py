"""Probabilities of relevance, from which expected scores are computed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Probabilities(NamedTuple):
    """The probabilities of one topic's documents. Each is 0 or 1 for a judged document."""

    # The probability that each document is relevant.
    relevant: NDArray[np.float64]
    # Documents by grades: the probability of grade 1 or more, of 2 or more, and so on.
    at_least: NDArray[np.float64]
