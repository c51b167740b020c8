"""Probit regression by expectation propagation, or EP (Minka, 2001).

A document's latent score is `shared features . campaign weights + own features . topic weights`,
and its outcome is positive if that score plus standard normal noise is. Each topic needs only a
matrix the size of its judgments, so the cost is linear in topics.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from qrelay.relevance.features import Features, Floats, priors

SWEEPS = 6
# Damping: all sites are updated in parallel, which could oscillate with full steps.
DAMPING = 0.8
# Initial site parameters, close to those of a document with probability 0.5.
INITIAL_SITE_MEAN = 1.5
INITIAL_SITE_PRECISION = 0.4


class WeightPosterior(NamedTuple):
    """The Gaussian posterior of the campaign's weights."""

    mean: Floats
    covariance: Floats


class Sites:
    """A topic's EP sites: a Gaussian approximation to the likelihood of each judgment."""

    def __init__(
        self, features: Features, documents: NDArray[np.intp], outcomes: NDArray[np.bool_]
    ) -> None:
        self.documents, self.outcomes = documents, outcomes
        self._signs = np.where(outcomes, 1.0, -1.0)
        self._shared = features.shared[documents].astype(float)
        own = features.own[documents].astype(float)
        self._kernel = own @ own.T
        self._set_parameters(
            INITIAL_SITE_MEAN * self._signs, np.full(len(documents), INITIAL_SITE_PRECISION)
        )

    def update(self, weights: WeightPosterior) -> None:
        """Update every site by moment matching against its cavity distribution."""
        through_weights = ((self.leverage @ weights.covariance) * self.leverage).sum(axis=1)
        diagonal = self.inverse.diagonal() - through_weights
        mean = self._values - self.weigh_residuals(weights) / diagonal
        variance = 1 / diagonal - 1 / self._precisions
        spread = np.sqrt(1 + variance)
        z = self._signs * mean / spread
        hazard = np.exp(log_density(z) - log_ndtr(z))
        shrink = np.clip(hazard * (hazard + z), 1e-5, 1)
        fresh = DAMPING * shrink / (spread**2 - shrink * variance)
        kept = (1 - DAMPING) * self._precisions
        values = mean + self._signs * spread * hazard / shrink
        self._set_parameters((fresh * values + kept * self._values) / (fresh + kept), fresh + kept)

    def weigh_residuals(self, weights: WeightPosterior) -> Floats:
        """Compute the site means' residuals from the campaign's weights, times their precision."""
        return self.inverse @ self._values - self.leverage @ weights.mean

    def normal_equations(self) -> tuple[Floats, Floats]:
        """Compute the topic's terms in the normal equations of the campaign's weights."""
        return self._shared.T @ self.leverage, self._values @ self.leverage

    def _set_parameters(self, values: Floats, precisions: Floats) -> None:
        self._values, self._precisions = values, precisions
        self.inverse = np.linalg.inv(self._kernel + np.diag(1 / precisions))
        self.leverage = self.inverse @ self._shared


def propagate(topics: Sequence[Sites], run_count: int) -> WeightPosterior:
    """Run EP, updating the sites in place, and return the posterior of the weights."""
    answered = [sites for sites in topics if len(sites.documents)]
    weights = _solve_weights(answered, run_count)
    for _ in range(SWEEPS):
        for sites in answered:
            sites.update(weights)
        weights = _solve_weights(answered, run_count)
    return weights


def log_density(z: Floats) -> Floats:
    return -0.5 * (z * z + np.log(2 * np.pi))


def _solve_weights(topics: Sequence[Sites], run_count: int) -> WeightPosterior:
    mean, spread, _ = priors(run_count)
    precision, shift = np.diag(spread**-2), mean * spread**-2
    for sites in topics:
        matrix, vector = sites.normal_equations()
        precision += matrix
        shift += vector
    covariance = np.linalg.inv(precision)
    return WeightPosterior(covariance @ shift, covariance)
