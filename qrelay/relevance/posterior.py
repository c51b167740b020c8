"""The posterior of one topic's latent scores, for one grade threshold."""

import numpy as np
from scipy.special import ndtr

from qrelay.relevance.features import Features, Floats
from qrelay.relevance.propagation import Sites, WeightPosterior, log_density

# Latent variance shrinks a probability towards 0.5. While a topic has few judgments that variance
# is mostly shared by its low-ranked documents, whose total AP divides by, so using all of it would
# bias scores downwards. The variance is therefore scaled, by a factor that starts here and is
# halfway to 1 after this many judgments. Both were chosen by simulation.
INITIAL_VARIANCE_SCALE = 0.35
VARIANCE_SCALE_JUDGMENTS = 32
# With reliable machine labels that bias is corrected directly: each latent score is lowered by its
# covariance with the log of the total, and nearly all the variance is used. To first order both
# factors would be 1; these values did better in simulations.
LABELS_BIAS_CORRECTION = 1.25
LABELS_VARIANCE_SCALE = 0.9


class LatentPosterior:
    """Each document's posterior on one threshold. Pool-sized products use single precision."""

    def __init__(self, features: Features, sites: Sites, weights: WeightPosterior) -> None:
        self._own = features.own
        self._cross = features.own @ features.own[sites.documents].T
        self._regression = self._cross @ to_single(sites.inverse)
        # The derivative of each latent score with respect to the campaign's weights.
        self.jacobian = features.shared - self._cross @ to_single(sites.leverage)
        # The variance of each latent score, given those weights.
        self.variance = _dot_rows(self._own, self._own) - _dot_rows(self._regression, self._cross)
        latent = features.shared @ to_single(weights.mean)
        latent += self._cross @ to_single(sites.weigh_residuals(weights))
        variance_scale = 1 - (1 - INITIAL_VARIANCE_SCALE) / (
            1 + len(sites.outcomes) / VARIANCE_SCALE_JUDGMENTS
        )
        variance_scale += features.label_reliability * (LABELS_VARIANCE_SCALE - variance_scale)
        spread = np.sqrt(1 + variance_scale * self.variance, dtype=float)
        self._apply_probit(latent, spread, sites)
        if features.label_reliability:
            with_total = self.cross_covariance(to_single(self.slope)) / max(
                self.probability.sum(), 1
            )
            self._apply_probit(
                latent - features.label_reliability * LABELS_BIAS_CORRECTION * with_total,
                spread,
                sites,
            )

    def cross_covariance(self, loadings: Floats) -> Floats:
        """Compute each `loadings @ latent`'s covariance with each score, given the weights."""
        return loadings @ self._own @ self._own.T - loadings @ self._cross @ self._regression.T

    def covariance(self, loadings: Floats) -> Floats:
        """Compute the covariance matrix of `loadings @ latent`, given the weights."""
        own = loadings @ self._own
        return own @ own.T - loadings @ self._cross @ (loadings @ self._regression).T

    def _apply_probit(self, latent: Floats, spread: Floats, sites: Sites) -> None:
        self.probability = ndtr(latent / spread)
        # The derivative of each probability with respect to the latent score.
        self.slope = np.exp(log_density(latent / spread)) / spread
        self.probability[sites.documents], self.slope[sites.documents] = sites.outcomes, 0


def to_single(values: Floats) -> Floats:
    """Convert to single precision, flushing tiny values to 0 because subnormals are slow."""
    return values.astype(np.float32) * (np.abs(values) > 1e-12)


def _dot_rows(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
