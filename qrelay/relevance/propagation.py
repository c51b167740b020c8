"""Fitting the ordinal probit model by expectation propagation (EP; Minka, 2001).

Each latent score and threshold is the sum of fixed effects (the campaign's weights) and random
effects (the topic's weights). A document reaches a grade if its latent score, plus standard normal
noise, exceeds that grade's threshold and all lower ones. The cost is linear in topics, and in each
topic's judgments.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from qrelay.relevance.features import Features, Floats, Layout, dot_rows, list_priors, to_single

# All sites are updated at once, which could oscillate without damping.
DAMPING = 0.8
# Where the sites start: about what they come to for a document at probability 0.5.
INITIAL_MARGIN, INITIAL_PRECISION = 1.2, 0.7


class WeightPosterior(NamedTuple):
    """The Gaussian posterior of the campaign's weights."""

    mean: Floats
    covariance: Floats


class TopicWeights(NamedTuple):
    """The Gaussian posterior of a topic's weights, in the subspace that its judgments span."""

    # Weights by coordinates, orthonormal. Outside its span the weights keep their prior.
    basis: Floats
    mean: Floats
    # The derivative of the mean with respect to the campaign's weights.
    jacobian: Floats
    # The prior covariance less the posterior covariance.
    reduction: Floats


class Sites:
    """EP's Gaussian approximations to one topic's judgments.

    A margin is a noisy latent score less a threshold. A judgment gives the sign of each margin up
    to the first that is negative, and each of those gets a site: a pseudo-observation of it.
    """

    def __init__(self, features: Features, grades: NDArray[np.int16], layout: Layout) -> None:
        judged = np.flatnonzero(grades >= 0)
        passed = np.searchsorted(layout.grades, grades[judged], side="right")
        self._judgments, levels = np.nonzero(np.arange(len(layout.grades)) <= passed[:, None])
        self._starts = np.flatnonzero(levels == 0)
        self._rows = judged[self._judgments], len(grades) + levels
        self._signs = np.where(levels < passed[self._judgments], 1.0, -1.0)
        self._values = INITIAL_MARGIN * self._signs
        self._precisions = np.full(len(levels), INITIAL_PRECISION)
        self._fixed = self._select_margins(features.fixed)
        # Only the span of the judged rows matters, and it is small while judgments are few.
        basis, coordinates = np.linalg.qr(self._select_margins(features.random).T)
        self._basis, self._random = to_single(basis), coordinates.T
        self._solve()

    def __len__(self) -> int:
        return len(self._signs)

    def update(self, weights: WeightPosterior) -> None:
        """Match the moments of each site's cavity distribution times its likelihood."""
        mean, variance = self._compute_cavities(weights)
        sd = np.sqrt(variance)
        z = self._signs * mean / sd
        hazard = np.exp(log_density(z) - log_ndtr(z))
        shrinkage = np.clip(hazard * (hazard + z), 1e-5, 0.99)
        fresh = DAMPING * shrinkage / (variance * (1 - shrinkage))
        kept = (1 - DAMPING) * self._precisions
        values = mean + self._signs * sd * hazard / shrinkage
        self._precisions = fresh + kept
        self._values = (fresh * values + kept * self._values) / self._precisions
        self._solve()

    def cross_validate(self, weights: WeightPosterior) -> Floats:
        """Compute the log probability of each margin's sign, given all the other sites."""
        mean, variance = self._compute_cavities(weights)
        return log_ndtr(self._signs * mean / np.sqrt(variance))

    def list_normal_equations(self) -> tuple[Floats, Floats]:
        """List the topic's terms in the normal equations of the campaign's weights."""
        return self._fixed.T @ self._solved_fixed, self._values @ self._solved_fixed

    def condition(self, weights: Floats) -> TopicWeights:
        """Compute the posterior of the topic's weights, given the campaign's."""
        mean, jacobian = (
            self._solve_residuals(weights) @ self._random,
            -self._random.T @ self._solved_fixed,
        )
        return TopicWeights(self._basis, mean, jacobian, np.eye(len(mean)) - self._covariance)

    def _select_margins(self, rows: Floats) -> Floats:
        documents, thresholds = self._rows
        return np.subtract(rows[documents], rows[thresholds], dtype=float)

    def _compute_cavities(self, weights: WeightPosterior) -> tuple[Floats, Floats]:
        """Compute each margin's mean and variance, given all the other sites."""
        solved = self._solved_fixed
        diagonal = self._diagonal - dot_rows(solved @ weights.covariance, solved)
        mean = self._values - self._solve_residuals(weights.mean) / diagonal
        return mean, np.maximum(1 / diagonal - 1 / self._precisions, 1e-3)

    def _solve_residuals(self, weights: Floats) -> Floats:
        return self._solved_values - self._solved_fixed @ weights

    def _solve(self) -> None:
        """Apply the inverse of the sites' covariance, by the Woodbury identity."""
        precisions, rank = self._precisions[:, None], self._random.shape[1]
        # The sites of one judgment share its noise, which gives a rank-one term for each.
        totals = 1 + np.add.reduceat(precisions, self._starts)[self._judgments]
        solved = precisions * np.column_stack([self._random, self._values, self._fixed])
        solved -= precisions / totals * np.add.reduceat(solved, self._starts)[self._judgments]
        random, rest = solved[:, :rank], solved[:, rank:]
        self._covariance = np.linalg.inv(np.eye(rank) + self._random.T @ random)
        gain = random @ self._covariance
        rest = rest - gain @ (self._random.T @ rest)
        self._solved_values, self._solved_fixed = rest[:, 0], rest[:, 1:]
        self._diagonal = (precisions - precisions**2 / totals)[:, 0] - dot_rows(gain, random)


def propagate(topics: Iterable[Sites], layout: Layout, sweeps: int) -> WeightPosterior:
    """Run EP, which updates the sites in place."""
    judged = [sites for sites in topics if len(sites)]
    weights = _solve_weights(judged, layout)
    for _ in range(sweeps):
        for sites in judged:
            sites.update(weights)
        weights = _solve_weights(judged, layout)
    return weights


def log_density(z: Floats) -> Floats:
    """Compute the log of the standard normal density."""
    return -0.5 * (z * z + np.log(2 * np.pi))


def _solve_weights(topics: Iterable[Sites], layout: Layout) -> WeightPosterior:
    mean, sd, _ = list_priors(layout)
    precision, information = np.diag(sd**-2), mean * sd**-2
    for sites in topics:
        matrix, vector = sites.list_normal_equations()
        precision += matrix
        information += vector
    covariance = np.linalg.inv(precision)
    return WeightPosterior(covariance @ information, covariance)
