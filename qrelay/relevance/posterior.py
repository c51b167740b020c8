"""The posterior of one topic's grades: their probabilities, covariances and random draws."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.relevance.features import Features, Floats, Layout, dot_rows, to_single
from qrelay.relevance.propagation import Sites, WeightPosterior, log_density
from qrelay.sampling.seeds import topic_rng


class LinearGains(NamedTuple):
    """The documents' gains, as linear functions of the topic's weights plus independent noise."""

    # Documents by thresholds: the derivative of the expected gain with respect to each margin.
    slopes: Floats
    variance: Floats
    # The part of the variance that the topic's weights explain.
    explained: Floats
    # Documents by campaign features: the derivative of the expected gain.
    jacobian: Floats


class TopicPosterior:
    """The posterior of a topic's latent scores and thresholds, and so of its grades.

    Covariances take the campaign's weights as given. Pool-sized products are in single precision.
    """

    def __init__(
        self,
        topic: TopicState,
        layout: Layout,
        features: Features,
        sites: Sites,
        weights: WeightPosterior,
    ) -> None:
        self.topic, self.layout = topic, layout
        self._weights, self._topic_weights = weights, sites.condition(weights.mean)
        basis, mean, jacobian, reduction = self._topic_weights
        self._random, self._projected = features.random, features.random @ basis
        self._reduced = self._projected @ to_single(reduction)
        self._jacobian = features.fixed + self._projected @ to_single(jacobian)
        self._mean = features.fixed @ to_single(weights.mean) + self._projected @ to_single(mean)

        size = len(topic.pool)
        variances = dot_rows(self._random, self._random) - dot_rows(self._reduced, self._projected)
        with_thresholds = self._covary(self._random[size:], self._projected[size:])
        self._latent_variance, self._threshold_covariance = variances[:size], with_thresholds.T
        self._margins = np.subtract.outer(self._mean[:size], self._mean[size:], dtype=float)
        self._margin_variance = np.maximum(
            variances[:size, None] + variances[size:] - 2 * with_thresholds.T[:size], 0, dtype=float
        )

    @cached_property
    def probabilities(self) -> Probabilities:
        """The probabilities for scoring runs.

        A topic's documents are uncertain together, which expected scores ignore: full variances
        would make their denominators too large. Moderation brings them to the mean over draws.
        """
        reached = self._reach(self.layout.parameters.moderation)
        grades = self.layout.grades
        at_least = reached[:, np.searchsorted(grades, np.arange(grades[-1]) + 1)]
        return Probabilities(at_least[:, self.topic.min_grade - 1], at_least)

    def linearise(self, gains: Floats) -> LinearGains:
        """Approximate the documents' gains, given the gain of each of the layout's grades."""
        size, steps = len(self.topic.pool), np.diff(gains, prepend=0)
        reached, sd = self._reach(1), np.sqrt(1 + self._margin_variance)
        variance = reached @ np.diff(gains**2, prepend=0) - (reached @ steps) ** 2
        densities = np.exp(log_density(self._margins / sd)) / sd
        slopes = to_single(densities * steps * ~self.topic.judged[:, None])
        total, covariance = slopes.sum(axis=1), self._threshold_covariance
        explained = total**2 * self._latent_variance - 2 * total * dot_rows(
            slopes, covariance[:size]
        )
        explained += dot_rows(slopes @ covariance[size:], slopes)
        jacobian = total[:, None] * self._jacobian[:size] - slopes @ self._jacobian[size:]
        return LinearGains(slopes, to_single(np.maximum(variance, explained)), explained, jacobian)

    def covary_sums(self, gains: LinearGains, coefficients: Floats) -> Floats:
        """Compute the covariance matrix of the sums `coefficients @ gains`."""
        random, projected = self._load(gains, coefficients)
        noise = (coefficients * (gains.variance - gains.explained)) @ coefficients.T
        return random @ random.T - projected @ self._topic_weights.reduction @ projected.T + noise

    def covary_with_gains(self, gains: LinearGains, coefficients: Floats) -> Floats:
        """Compute those sums' covariance with each gain, through the topic's weights alone."""
        size, covariance = len(self.topic.pool), self._covary(*self._load(gains, coefficients))
        return (
            covariance[:, :size] * gains.slopes.sum(axis=1) - covariance[:, size:] @ gains.slopes.T
        )

    def draw_grades(self, count: int, seed: int) -> NDArray[np.int16]:
        """Draw the whole pool's grades `count` times, a row each. Judged documents keep theirs.

        With the same count and seed, a row has the same campaign weights in every topic.
        """
        size, latent = len(self.topic.pool), self._draw_latent(count, seed)
        noise = topic_rng(seed, self.topic.topic, -2).standard_normal((count, size), np.float32)
        noisy, thresholds = (
            latent[:, :size] + noise,
            np.maximum.accumulate(latent[:, size:], axis=1),
        )
        passed = (noisy > thresholds.T[:, :, None]).sum(axis=0)
        drawn = np.array([0, *self.layout.grades], np.int16)[passed]
        return np.where(self.topic.judged, self.topic.grades, drawn)

    def _draw_latent(self, count: int, seed: int) -> Floats:
        basis, _, _, reduction = self._topic_weights
        root = np.linalg.cholesky(self._weights.covariance)
        campaign = np.random.default_rng(seed).standard_normal((count, len(root))) @ root.T
        # A negative step keeps this stream apart from those that chose the judgments.
        random = topic_rng(seed, self.topic.topic, -1).standard_normal(
            (count, len(basis)), np.float32
        )
        # A symmetric root gives the same draws whichever basis rounding has led to.
        values, vectors = np.linalg.eigh(reduction)
        shrinkage = (vectors * (1 - np.sqrt(np.maximum(1 - values, 0)))) @ vectors.T
        random -= random @ basis @ to_single(shrinkage) @ basis.T
        return self._mean + random @ self._random.T + to_single(campaign) @ self._jacobian.T

    def _reach(self, variance_share: float) -> NDArray[np.float64]:
        """Compute each document's probability of reaching each of the layout's grades."""
        passed = ndtr(self._margins / np.sqrt(1 + variance_share * self._margin_variance))
        known = self.topic.grades[:, None] >= self.layout.grades
        return np.where(self.topic.judged[:, None], known, np.minimum.accumulate(passed, axis=1))

    def _load(self, gains: LinearGains, coefficients: Floats) -> tuple[Floats, Floats]:
        """Express sums of gains in the topic's weights, and in the judged subspace of those."""
        rows = np.hstack([coefficients * gains.slopes.sum(axis=1), -coefficients @ gains.slopes])
        random = rows @ self._random
        return random, random @ self._topic_weights.basis

    def _covary(self, random: Floats, projected: Floats) -> Floats:
        """Compute the covariance of sums of the topic's weights with each row of the features."""
        return random @ self._random.T - projected @ self._reduced.T
