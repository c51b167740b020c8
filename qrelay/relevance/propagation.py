"""Fitting yes-or-no answers by expectation propagation (Minka, 2001).

A document's merit is `shared features . campaign's weights + own features . topic's weights`, and
the answer is yes if the merit plus standard normal noise is positive. Each topic needs only a
matrix the size of its answers, so the cost is linear in topics.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from qrelay.relevance.features import Features, Floats, priors

SWEEPS = 6
# All readings are revised at once, which could oscillate if each went the whole way.
STEP = 0.8
# Where the readings start: about what they come to for a document at even odds.
FIRST_READING = 1.5
FIRST_PRECISION = 0.4


class Weights(NamedTuple):
    """What is known of the campaign's weights."""

    mean: Floats
    covariance: Floats


class Readings:
    """A topic's answers, each stood in for by a noisy Gaussian reading of the document's merit."""

    def __init__(
        self, features: Features, documents: NDArray[np.intp], answers: NDArray[np.bool_]
    ) -> None:
        self.documents, self.answers = documents, answers
        self._signs = np.where(answers, 1.0, -1.0)
        self._shared = features.shared[documents].astype(float)
        own = features.own[documents].astype(float)
        self._kernel = own @ own.T
        self._settle(FIRST_READING * self._signs, np.full(len(documents), FIRST_PRECISION))

    def revise(self, weights: Weights) -> None:
        """Match each reading to its answer, given what all other readings say of the document."""
        through_weights = ((self.leverage @ weights.covariance) * self.leverage).sum(axis=1)
        diagonal = self.inverse.diagonal() - through_weights
        mean = self._values - self.surprise(weights) / diagonal
        variance = 1 / diagonal - 1 / self._precisions
        spread = np.sqrt(1 + variance)
        z = self._signs * mean / spread
        hazard = np.exp(log_density(z) - log_ndtr(z))
        shrink = np.clip(hazard * (hazard + z), 1e-5, 1)
        fresh = STEP * shrink / (spread**2 - shrink * variance)
        kept = (1 - STEP) * self._precisions
        values = mean + self._signs * spread * hazard / shrink
        self._settle((fresh * values + kept * self._values) / (fresh + kept), fresh + kept)

    def surprise(self, weights: Weights) -> Floats:
        """What the campaign's weights leave unexplained, times the inverse of its covariance."""
        return self.inverse @ self._values - self.leverage @ weights.mean

    def normal_equations(self) -> tuple[Floats, Floats]:
        """The topic's terms in those of the campaign's weights."""
        return self._shared.T @ self.leverage, self._values @ self.leverage

    def _settle(self, values: Floats, precisions: Floats) -> None:
        self._values, self._precisions = values, precisions
        self.inverse = np.linalg.inv(self._kernel + np.diag(1 / precisions))
        self.leverage = self.inverse @ self._shared


def propagate(topics: Sequence[Readings], run_count: int) -> Weights:
    """Revises the readings in place."""
    answered = [readings for readings in topics if len(readings.documents)]
    weights = _solve_weights(answered, run_count)
    for _ in range(SWEEPS):
        for readings in answered:
            readings.revise(weights)
        weights = _solve_weights(answered, run_count)
    return weights


def log_density(z: Floats) -> Floats:
    return -0.5 * (z * z + np.log(2 * np.pi))


def _solve_weights(topics: Sequence[Readings], run_count: int) -> Weights:
    mean, spread, _ = priors(run_count)
    precision, pull = np.diag(spread**-2), mean * spread**-2
    for readings in topics:
        matrix, vector = readings.normal_equations()
        precision += matrix
        pull += vector
    covariance = np.linalg.inv(precision)
    return Weights(covariance @ pull, covariance)
