"""What is known of each of a topic's documents, on one yes-or-no question."""

import numpy as np
from scipy.special import ndtr

from qrelay.relevance.features import Features, Floats
from qrelay.relevance.propagation import Readings, Weights, log_density

# Doubt about a merit draws its chance towards even odds. But while a topic has few judgments that
# doubt is mostly common to its tail, whose total AP divides by, and counting all of it would make
# scores too low. So the share that counts starts here, and is halfway to 1 after so many
# judgments. Both were chosen by replay.
FIRST_MODERATION = 0.35
MODERATION_JUDGMENTS = 32
# Trusted machine labels leave little enough doubt to correct for that directly: each merit is
# lowered by its covariance with the log of the total, and nearly all the doubt counts. To first
# order both of these would be 1; replays prefer these values.
TRUSTED_TILT = 1.25
TRUSTED_MODERATION = 0.9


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
        moderation = 1 - (1 - FIRST_MODERATION) / (1 + len(readings.answers) / MODERATION_JUDGMENTS)
        moderation += features.trust * (TRUSTED_MODERATION - moderation)
        spread = np.sqrt(1 + moderation * self.variance, dtype=float)
        self._squash(merit, spread, readings)
        if features.trust:
            with_total = self.covary(single(self.slope)) / max(self.chance.sum(), 1)
            self._squash(merit - features.trust * TRUSTED_TILT * with_total, spread, readings)

    def covary(self, loads: Floats) -> Floats:
        """The covariance of each sum `loads @ merit` with each merit, were the weights known."""
        return loads @ self._own @ self._own.T - loads @ self._cross @ self._regression.T

    def covariance(self, loads: Floats) -> Floats:
        """The covariance of those sums with each other."""
        own = loads @ self._own
        return own @ own.T - loads @ self._cross @ (loads @ self._regression).T

    def _squash(self, merit: Floats, spread: Floats, readings: Readings) -> None:
        self.chance = ndtr(merit / spread)
        # How fast each chance rises with merit.
        self.slope = np.exp(log_density(merit / spread)) / spread
        self.chance[readings.documents], self.slope[readings.documents] = readings.answers, 0


def single(values: Floats) -> Floats:
    """Subnormal numbers make products crawl, so all that is negligible becomes 0."""
    return values.astype(np.float32) * (np.abs(values) > 1e-12)


def _dot_rows(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
