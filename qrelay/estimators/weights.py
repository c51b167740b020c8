"""Weighted MAP, as the Million Query track defined it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def target_weights(targets: Sequence[int]) -> NDArray[np.float64]:
    """Each topic's weight in the mean, over targets, of the mean of that target's topics."""
    _, groups, sizes = np.unique(targets, return_inverse=True, return_counts=True)
    return 1 / (sizes[groups] * len(sizes))
