"""What every estimator returns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Estimate(NamedTuple):
    """Each run's mean score had every pooled document been judged, on these same topics.

    The doubt here is that of unjudged documents alone, not that of the choice of topics.
    """

    value: NDArray[np.float64]
    # The ends of a 95% interval.
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    # Runs by runs.
    covariance: NDArray[np.float64]
    # Topics by runs.
    by_topic: NDArray[np.float64]
