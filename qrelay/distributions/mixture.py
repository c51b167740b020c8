"""Scores as a mixture of relevant and non-relevant documents, fitted by EM."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from qrelay.distributions.curve import PrecisionRecallCurve
from qrelay.distributions.densities import EPSILON, Gamma, GaussianMixture
from qrelay.distributions.scores import Floats, ScoredList

# Unconstrained, the Gaussians absorb any misfit of the gamma as relevant documents. So this
# fraction of an unjudged document's responsibility comes from the precision-recall curve.
CURVE_WEIGHT = 0.5
MAX_GAUSSIANS = 3
RELEVANT_PER_GAUSSIAN = 10
MAX_ITERATIONS = 100


class Mixture(NamedTuple):
    """A two-class mixture over scaled scores. Each density is weighted by its class prior."""

    relevant_share: float
    relevant: GaussianMixture
    not_relevant: Gamma

    def densities(self, x: Floats) -> tuple[Floats, Floats]:
        share = self.relevant_share
        return share * self.relevant.density(x), (1 - share) * self.not_relevant.density(x)

    def survivals(self, x: Floats) -> tuple[Floats, Floats]:
        share = self.relevant_share
        return share * self.relevant.survival(x), (1 - share) * self.not_relevant.survival(x)

    def probability(self, x: Floats) -> Floats:
        relevant, not_relevant = self.densities(x)
        return (relevant + EPSILON**2) / (relevant + not_relevant + 2 * EPSILON**2)


def fit_gamma_gaussians(scored: ScoredList, curve: PrecisionRecallCurve) -> Mixture:
    """Fit the model of Kanoulas, Dai, Pavlu and Aslam. BIC chooses the number of Gaussians."""
    x = scored.scale(scored.scores)[scored.relevant]
    max_count = np.clip(len(x) // RELEVANT_PER_GAUSSIAN, 1, MAX_GAUSSIANS)
    fits = [_run_em(scored, curve, Gamma.fit, count) for count in range(1, max_count + 1)]

    def bic(fit: Mixture) -> float:
        parameters = 3 * len(fit.relevant.means)
        return parameters * np.log1p(len(x)) - 2 * np.log(fit.relevant.density(x) + EPSILON).sum()

    return min(fits, key=bic)


def fit_exponential_gaussian(scored: ScoredList, curve: PrecisionRecallCurve) -> Mixture:
    """Fit the model of Manmatha, Rath and Feng."""
    return _run_em(scored, curve, Gamma.fit_exponential, 1)


def _run_em(
    scored: ScoredList,
    curve: PrecisionRecallCurve,
    fit_not_relevant: Callable[[Floats, Floats], Gamma],
    count: int,
) -> Mixture:
    """Fit by semi-supervised EM, in which judged documents have a fixed class."""
    x = scored.scale(scored.scores)
    expected = curve.probability(np.arange(len(x)) + 0.5)
    # Clip, so that neither class is empty when all judgments agree.
    known = np.clip(scored.relevant, 1e-6, 1 - 1e-6)
    relevance = np.where(scored.judged, known, expected)
    # Each Gaussian starts with an equal share of the relevant documents, from the top down.
    starts = np.minimum(count * relevance.cumsum() // relevance.sum(), count - 1)
    weights = relevance[:, None] * (starts[:, None] == np.arange(count))
    for _ in range(MAX_ITERATIONS):
        relevance = weights.sum(axis=1)
        fit = Mixture(
            relevance.mean(), GaussianMixture.fit(x, weights), fit_not_relevant(x, 1 - relevance)
        )
        inferred = CURVE_WEIGHT * expected + (1 - CURVE_WEIGHT) * fit.probability(x)
        responsibilities = fit.relevant.components(x) + EPSILON
        responsibilities *= (
            np.where(scored.judged, known, inferred) / responsibilities.sum(axis=1)
        )[:, None]
        if abs(responsibilities - weights).max() < 1e-3:
            break
        weights = responsibilities
    return fit
