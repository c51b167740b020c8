"""What is known of each of a topic's documents, on one yes-or-no question."""

import numpy as np
from scipy.special import ndtr

from qrelay.relevance.features import Features, Floats
from qrelay.relevance.propagation import Readings, Weights, log_density

# The share of the doubt about a merit that draws its chance towards even odds. All of it would be
# right for one document, but that doubt is largely common to the tail, and AP divides by the
# tail's total: a ratio of expectations would come out too low. Chosen by replay.
MODERATION = 0.5


class Posterior:
    """Arrays hold a row for each document. Pool-sized products are in single precision."""

    def __init__(self, features: Features, readings: Readings, weights: Weights) -> None:
        self._own = features.own
        self._cross = features.own @ features.own[readings.documents].T
        self._regression = self._cross @ single(readings.inverse)
        # How each merit would move with the campaign's weights.
        self.exposure = features.shared - self._cross @ single(readings.leverage)
        # The doubt about each merit, were those weights known.
        self.variance = _dot_rows(self._own, self._own) - _dot_rows(self._regression, self._cross)
        shared = _dot_rows(self.exposure @ single(weights.covariance), self.exposure)
        merit = features.shared @ single(weights.mean)
        merit += self._cross @ single(readings.surprise(weights))
        spread = np.sqrt(1 + MODERATION * (self.variance + shared), dtype=float)
        self.chance = ndtr(merit / spread)
        # How fast each chance rises with merit.
        self.slope = np.exp(log_density(merit / spread)) / spread

    def covary(self, loads: Floats) -> Floats:
        """The covariance of each sum `loads @ merit` with each merit, were the weights known."""
        loads = single(loads)
        return loads @ self._own @ self._own.T - loads @ self._cross @ self._regression.T

    def covariance(self, loads: Floats) -> Floats:
        """The covariance of those sums with each other."""
        loads = single(loads)
        own = loads @ self._own
        return own @ own.T - loads @ self._cross @ (loads @ self._regression).T


def single(values: Floats) -> Floats:
    """Subnormal numbers slow a product a hundredfold, so all that is negligible becomes 0."""
    return values.astype(np.float32) * (np.abs(values) > 1e-12)


def _dot_rows(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
