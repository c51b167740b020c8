"""A one-parameter precision-recall curve (Aslam and Yilmaz, 2005), fitted to judgments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from qrelay.distributions.scores import Floats, ScoredList

# Every curve considered, as the log of R and the log-odds of R-precision.
LOG_TOTALS, LOG_ODDS = np.reshape(
    np.meshgrid(np.linspace(0, 8, 25), np.linspace(-4, 3, 22)), (2, -1)
)
# Before any judgment: about 30 relevant documents and an R-precision of 0.27, both loosely.
VAGUE_PRIOR = softmax(-0.5 * ((LOG_TOTALS - 3.4) / 1.2) ** 2 - 0.5 * (LOG_ODDS + 1) ** 2)
# How many topics the vague prior is worth beside a run's own.
PRIOR_TOPICS = 5


class Curve(NamedTuple):
    """Precision (1 - r)/(1 + alpha r) at recall r, which passes through R-precision."""

    relevant_total: float | Floats
    r_precision: float | Floats

    @property
    def alpha(self) -> float | Floats:
        return (1 / self.r_precision - 1) ** 2 - 1

    def recall(self, depth: Floats) -> Floats:
        t = depth / self.relevant_total
        return 2 * t / (1 + t + np.sqrt((1 + t) ** 2 + 4 * self.alpha * t))

    def probability(self, depth: Floats) -> Floats:
        """That a document with `depth` others above it is relevant: the slope of the recall."""
        recall = self.recall(depth)
        return (1 - recall) / (1 + depth / self.relevant_total + 2 * self.alpha * recall)


def fit_curves(lists: Sequence[ScoredList]) -> list[Curve]:
    """Posterior means. A topic with few judgments leans on the others (empirical Bayes)."""
    likelihoods = np.array([_weigh_curves(scored) for scored in lists])
    informative = np.array([scored.judged.any() for scored in lists])
    posteriors = likelihoods * VAGUE_PRIOR
    for _ in range(10 if informative.sum() > 1 else 0):
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        posteriors = likelihoods * (PRIOR_TOPICS * VAGUE_PRIOR + informative @ posteriors)
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    return list(map(Curve, np.exp(posteriors @ LOG_TOTALS), expit(posteriors @ LOG_ODDS)))


def _weigh_curves(scored: ScoredList) -> Floats:
    depths = np.flatnonzero(scored.judged)[:, None] + 0.5
    # No judgment is so sure that it alone can rule a curve out.
    chances = np.clip(Curve(np.exp(LOG_TOTALS), expit(LOG_ODDS)).probability(depths), 1e-4, 0.98)
    outcomes = np.where(scored.relevant[scored.judged, None], chances, 1 - chances)
    return softmax(np.log(outcomes).sum(axis=0))
