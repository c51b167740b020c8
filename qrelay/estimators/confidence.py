"""How sure an estimate is of the order of the runs."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from qrelay.estimators.estimate import Estimate

# Scores closer than this are equal but for rounding.
ROUNDING = 1e-12


def pairwise_confidence(estimate: Estimate) -> NDArray[np.float64]:
    """The chance that the row's run would beat the column's, fully judged. Equal runs get 0.5."""
    variance = estimate.covariance.diagonal()
    spread = np.sqrt(np.maximum(variance[:, None] + variance - 2 * estimate.covariance, 0))
    lead = estimate.value[:, None] - estimate.value
    return ndtr(np.where(abs(lead) > ROUNDING, lead, 0) / np.maximum(spread, ROUNDING))


def expected_tau(estimate: Estimate) -> float:
    """Kendall's tau between this ranking and the fully judged one, in expectation."""
    variance = estimate.covariance.diagonal()
    open_pairs = variance[:, None] + variance - 2 * estimate.covariance > ROUNDING**2
    open_pairs |= abs(estimate.value[:, None] - estimate.value) > ROUNDING
    # Runs that are sure to tie, as each does with itself, can neither agree nor disagree.
    agreement = abs(2 * pairwise_confidence(estimate)[open_pairs] - 1)
    return float(agreement.mean()) if agreement.size else 1.0
