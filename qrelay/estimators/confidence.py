"""Confidence in the estimated order of the runs."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from qrelay.estimators.estimate import Estimate

# Scores closer than this are equal but for rounding.
ROUNDING = 1e-12


def pairwise_confidence(estimate: Estimate) -> NDArray[np.float64]:
    """Compute the probability that the row's run truly beats the column's. Equal runs get 0.5."""
    variance = estimate.covariance.diagonal()
    sd = np.sqrt(np.maximum(variance[:, None] + variance - 2 * estimate.covariance, 0))
    difference = estimate.value[:, None] - estimate.value
    return ndtr(np.where(abs(difference) > ROUNDING, difference, 0) / np.maximum(sd, ROUNDING))


def expected_tau(estimate: Estimate) -> float:
    """Compute the expected Kendall's tau between this ranking and the fully judged one."""
    variance = estimate.covariance.diagonal()
    untied = variance[:, None] + variance - 2 * estimate.covariance > ROUNDING**2
    untied |= abs(estimate.value[:, None] - estimate.value) > ROUNDING
    # Runs that are sure to tie, as each does with itself, can neither agree nor disagree.
    agreement = abs(2 * pairwise_confidence(estimate)[untied] - 1)
    return float(agreement.mean()) if agreement.size else 1.0
