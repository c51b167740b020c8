"""Scores as a mixture of relevant and non-relevant documents, fitted by EM."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from qrelay.distributions.curve import Curve
from qrelay.distributions.densities import TINY, Gamma, Gaussians
from qrelay.distributions.scores import Floats, ScoredList

# Left alone, the Gaussians take up whatever the gamma fits badly and call it relevant. So this
# share of an unjudged document's responsibility comes from the precision-recall curve.
ANCHOR = 0.5
MOST_GAUSSIANS = 3
RELEVANT_PER_GAUSSIAN = 10
MOST_STEPS = 100


class Mixture(NamedTuple):
    """Densities are over scaled scores, and each is weighted by its class's share."""

    relevant_share: float
    relevant: Gaussians
    other: Gamma

    def densities(self, x: Floats) -> tuple[Floats, Floats]:
        share = self.relevant_share
        return share * self.relevant.density(x), (1 - share) * self.other.density(x)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        share = self.relevant_share
        return share * self.relevant.tail(x), (1 - share) * self.other.tail(x)

    def probability(self, x: Floats) -> Floats:
        relevant, other = self.densities(x)
        return (relevant + TINY**2) / (relevant + other + 2 * TINY**2)


def fit_gamma_gaussians(scored: ScoredList, curve: Curve) -> Mixture:
    """Kanoulas, Dai, Pavlu and Aslam's model. BIC chooses the number of Gaussians."""
    x = scored.scale(scored.scores)[scored.relevant]
    most = np.clip(len(x) // RELEVANT_PER_GAUSSIAN, 1, MOST_GAUSSIANS)
    fits = [_run_em(scored, curve, Gamma.fit, count) for count in range(1, most + 1)]

    def bic(fit: Mixture) -> float:
        parameters = 3 * len(fit.relevant.means)
        return parameters * np.log1p(len(x)) - 2 * np.log(fit.relevant.density(x) + TINY).sum()

    return min(fits, key=bic)


def fit_exponential_gaussian(scored: ScoredList, curve: Curve) -> Mixture:
    """Manmatha, Rath and Feng's model."""
    return _run_em(scored, curve, Gamma.fit_exponential, 1)


def _run_em(
    scored: ScoredList, curve: Curve, fit_other: Callable[[Floats, Floats], Gamma], count: int
) -> Mixture:
    """Judged documents keep to their own class."""
    x = scored.scale(scored.scores)
    expected = curve.probability(np.arange(len(x)) + 0.5)
    # A trace of doubt keeps both classes alive when all judgments agree.
    known = np.clip(scored.relevant, 1e-6, 1 - 1e-6)
    relevance = np.where(scored.judged, known, expected)
    # Each Gaussian starts with an equal share of the relevant documents, from the top down.
    starts = np.minimum(count * relevance.cumsum() // relevance.sum(), count - 1)
    weights = relevance[:, None] * (starts[:, None] == np.arange(count))
    for _ in range(MOST_STEPS):
        relevance = weights.sum(axis=1)
        fit = Mixture(relevance.mean(), Gaussians.fit(x, weights), fit_other(x, 1 - relevance))
        inferred = ANCHOR * expected + (1 - ANCHOR) * fit.probability(x)
        parts = fit.relevant.components(x) + TINY
        parts *= (np.where(scored.judged, known, inferred) / parts.sum(axis=1))[:, None]
        if abs(parts - weights).max() < 1e-3:
            break
        weights = parts
    return fit
