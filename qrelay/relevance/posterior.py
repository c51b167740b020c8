"""What is known of each of a topic's documents, on one yes-or-no question."""

import numpy as np
from scipy.special import ndtr

from qrelay.relevance.features import Features, Floats
from qrelay.relevance.propagation import Readings, Weights, log_density

# AP divides by the number of relevant documents, so the outcomes with few of them weigh most, and
# plain chances would give too low a score. Lowering each merit by its covariance with the log of
# that number corrects it. First-order theory has 1 for both of these; replays prefer these values.
TILT = 1.25
# The share of the doubt about a merit that draws its chance towards even odds.
MODERATION = 0.9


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
        merit = features.shared @ single(weights.mean)
        merit += self._cross @ single(readings.surprise(weights))
        spread = np.sqrt(1 + MODERATION * self.variance, dtype=float)
        chance, slope = _squash(merit, spread, readings)
        merit -= TILT * self.covary(single(slope)) / max(chance.sum(), 1)
        # The slope is how fast each chance rises with merit.
        self.chance, self.slope = _squash(merit, spread, readings)

    def covary(self, loads: Floats) -> Floats:
        """The covariance of each sum `loads @ merit` with each merit, were the weights known."""
        return loads @ self._own @ self._own.T - loads @ self._cross @ self._regression.T

    def covariance(self, loads: Floats) -> Floats:
        """The covariance of those sums with each other."""
        own = loads @ self._own
        return own @ own.T - loads @ self._cross @ (loads @ self._regression).T


def single(values: Floats) -> Floats:
    """Subnormal numbers make products crawl, so all that is negligible becomes 0."""
    return values.astype(np.float32) * (np.abs(values) > 1e-12)


def _squash(merit: Floats, spread: Floats, readings: Readings) -> tuple[Floats, Floats]:
    chance, slope = ndtr(merit / spread), np.exp(log_density(merit / spread)) / spread
    chance[readings.documents], slope[readings.documents] = readings.answers, 0
    return chance, slope


def _dot_rows(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
