"""What the model says of a topic's documents, and all that a point score needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Probabilities(NamedTuple):
    """Each is 0 or 1 for a judged document."""

    # The chance that each document is relevant.
    relevant: NDArray[np.float64]
    # Documents by grades: the chance of grade 1 or more, of 2 or more, and so on.
    at_least: NDArray[np.float64]
