"""What every estimator returns."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    """Each run's estimated mean score if every pooled document were judged, on these same topics.

    The uncertainty is that of the unjudged documents alone, not that of the choice of topics.
    """

    value: NDArray[np.float64]
    # The ends of a 95% interval.
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    # Runs by runs.
    covariance: NDArray[np.float64]
    # Topics by runs.
    by_topic: NDArray[np.float64]
    # Whether each topic has scores of its own. If not, it is left out of `value`, and its row of
    # `by_topic` is NaN.
    is_scored: NDArray[np.bool_]

    @classmethod
    def exact(
        cls, by_topic: NDArray[np.float64], weights: NDArray[np.float64] | None = None
    ) -> Self:
        """Average scores that are taken as known, and so have no variance."""
        value = np.average(by_topic, axis=0, weights=weights)
        covariance = np.zeros((len(value), len(value)))
        return cls(value, value, value, covariance, by_topic, np.ones(len(by_topic), bool))
