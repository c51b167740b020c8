"""The gamma and the mixture of Gaussians, fitted to weighted scores."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import digamma, gammaincc, gammaln, ndtr, zeta

from qrelay.distributions.scores import Floats

# In scaled scores. Without a floor a Gaussian can shrink onto one document.
LEAST_SPREAD = 0.03
TINY = 1e-12


class Gamma(NamedTuple):
    shape: float
    scale: float

    @classmethod
    def fit(cls, x: Floats, weights: Floats) -> Self:
        """Maximum likelihood, by Newton's method from Minka's start."""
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

    def tail(self, x: Floats) -> Floats:
        return gammaincc(self.shape, x / self.scale)


class Gaussians(NamedTuple):
    shares: Floats
    means: Floats
    spreads: Floats

    @classmethod
    def fit(cls, x: Floats, weights: Floats) -> Self:
        """`weights` is scores by components."""
        totals = weights.sum(axis=0) + TINY
        means = x @ weights / totals
        variances = ((x[:, None] - means) ** 2 * weights).sum(axis=0) / totals
        return cls(totals / totals.sum(), means, np.maximum(np.sqrt(variances), LEAST_SPREAD))

    def components(self, x: Floats) -> Floats:
        """Each Gaussian's part of the density: scores by components."""
        z = (x[:, None] - self.means) / self.spreads
        return self.shares * np.exp(-0.5 * z**2) / (self.spreads * np.sqrt(2 * np.pi))

    def density(self, x: Floats) -> Floats:
        return self.components(x).sum(axis=1)

    def tail(self, x: Floats) -> Floats:
        return ndtr((self.means - x[:, None]) / self.spreads) @ self.shares
