"""A one-parameter precision-recall curve (Aslam and Yilmaz, 2005), fitted to judgments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from qrelay.distributions.scores import Floats, ScoredList

# The grid of parameters: the log of R and the log-odds of R-precision.
LOG_TOTALS, LOG_ODDS = np.reshape(
    np.meshgrid(np.linspace(0, 8, 25), np.linspace(-4, 3, 22)), (2, -1)
)
# A weak prior, centred on 30 relevant documents and an R-precision of 0.27.
VAGUE_PRIOR = softmax(-0.5 * ((LOG_TOTALS - 3.4) / 1.2) ** 2 - 0.5 * (LOG_ODDS + 1) ** 2)
# The weight of the vague prior, as a number of pseudo-topics.
PRIOR_TOPICS = 5


class PrecisionRecallCurve(NamedTuple):
    """The curve with precision (1 - r)/(1 + alpha r) at recall r, through R-precision."""

    relevant_total: float | Floats
    r_precision: float | Floats

    @property
    def alpha(self) -> float | Floats:
        return (1 / self.r_precision - 1) ** 2 - 1

    def recall(self, depth: Floats) -> Floats:
        t = depth / self.relevant_total
        return 2 * t / (1 + t + np.sqrt((1 + t) ** 2 + 4 * self.alpha * t))

    def probability(self, depth: Floats) -> Floats:
        """Return the probability of relevance at a depth, from the derivative of recall."""
        recall = self.recall(depth)
        return (1 - recall) / (1 + depth / self.relevant_total + 2 * self.alpha * recall)


def fit_curves(lists: Sequence[ScoredList]) -> list[PrecisionRecallCurve]:
    """Fit each topic's curve by its posterior mean, with an empirical Bayes prior."""
    likelihoods = np.array([_compute_likelihoods(scored) for scored in lists])
    informative = np.array([scored.judged.any() for scored in lists])
    posteriors = likelihoods * VAGUE_PRIOR
    for _ in range(10 if informative.sum() > 1 else 0):
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        posteriors = likelihoods * (PRIOR_TOPICS * VAGUE_PRIOR + informative @ posteriors)
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    return list(
        map(PrecisionRecallCurve, np.exp(posteriors @ LOG_TOTALS), expit(posteriors @ LOG_ODDS))
    )


def _compute_likelihoods(scored: ScoredList) -> Floats:
    depths = np.flatnonzero(scored.judged)[:, None] + 0.5
    # Clip, so that a single judgment cannot give a curve zero likelihood.
    grid = PrecisionRecallCurve(np.exp(LOG_TOTALS), expit(LOG_ODDS))
    probabilities = np.clip(grid.probability(depths), 1e-4, 0.98)
    outcomes = np.where(scored.relevant[scored.judged, None], probabilities, 1 - probabilities)
    return softmax(np.log(outcomes).sum(axis=0))
