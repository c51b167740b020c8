"""The gamma and the mixture of Gaussians, fitted to weighted scores."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import digamma, gammaincc, gammaln, ndtr, zeta

from qrelay.distributions.scores import Floats

# The minimum standard deviation, in scaled scores, stops a Gaussian collapsing onto one point.
MIN_STD = 0.03
EPSILON = 1e-12


class Gamma(NamedTuple):
    """A gamma distribution."""

    shape: float
    scale: float

    @classmethod
    def fit(cls, x: Floats, weights: Floats) -> Self:
        """Fit by maximum likelihood, with Newton's method from Minka's initial value."""
        mean = np.average(x, weights=weights)
        gap = max(np.log(mean) - np.average(np.log(x), weights=weights), 1e-3)
        shape = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(2):
            shape -= (np.log(shape) - digamma(shape) - gap) / (1 / shape - zeta(2, shape))
        return cls(shape, mean / shape)

    @classmethod
    def fit_exponential(cls, x: Floats, weights: Floats) -> Self:
        return cls(1.0, float(np.average(x, weights=weights)))

    def density(self, x: Floats) -> Floats:
        z = x / self.scale
        return np.exp((self.shape - 1) * np.log(z) - z - gammaln(self.shape)) / self.scale

    def survival(self, x: Floats) -> Floats:
        return gammaincc(self.shape, x / self.scale)


class GaussianMixture(NamedTuple):
    """A mixture of Gaussians, with one entry per component in each array."""

    proportions: Floats
    means: Floats
    stds: Floats

    @classmethod
    def fit(cls, x: Floats, weights: Floats) -> Self:
        """Fit by maximum likelihood. `weights` has shape (scores, components)."""
        totals = weights.sum(axis=0) + EPSILON
        means = x @ weights / totals
        variances = ((x[:, None] - means) ** 2 * weights).sum(axis=0) / totals
        return cls(totals / totals.sum(), means, np.maximum(np.sqrt(variances), MIN_STD))

    def components(self, x: Floats) -> Floats:
        """Return each component's weighted density, with shape (scores, components)."""
        z = (x[:, None] - self.means) / self.stds
        return self.proportions * np.exp(-0.5 * z**2) / (self.stds * np.sqrt(2 * np.pi))

    def density(self, x: Floats) -> Floats:
        return self.components(x).sum(axis=1)

    def survival(self, x: Floats) -> Floats:
        return ndtr((self.means - x[:, None]) / self.stds) @ self.proportions
