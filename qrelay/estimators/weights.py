"""Weighted MAP, as the Million Query track defined it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def target_weights(targets: Sequence[int]) -> NDArray[np.float64]:
    """Weight the topics so that each judgment target has the same total weight."""
    _, groups, sizes = np.unique(targets, return_inverse=True, return_counts=True)
    return 1 / (sizes[groups] * len(sizes))
