"""One gamma for all scores, split by a precision-recall curve (Kanoulas et al., 2010)."""

from typing import NamedTuple

import numpy as np

from qrelay.distributions.curve import PrecisionRecallCurve
from qrelay.distributions.densities import Gamma
from qrelay.distributions.scores import Floats, ScoredList


class InferredMixture(NamedTuple):
    """The class densities inferred from the overall one. Has the same methods as `Mixture`."""

    overall: Gamma
    curve: PrecisionRecallCurve
    length: int

    def densities(self, x: Floats) -> tuple[Floats, Floats]:
        overall, probability = self.overall.density(x), self.probability(x)
        return overall * probability, overall * (1 - probability)

    def survivals(self, x: Floats) -> tuple[Floats, Floats]:
        above = self.overall.survival(x)
        relevant = self.curve.recall(self.length * above) * self.curve.relevant_total / self.length
        return relevant, above - relevant

    def probability(self, x: Floats) -> Floats:
        return self.curve.probability(self.length * self.overall.survival(x))


def fit_inferred(scored: ScoredList, curve: PrecisionRecallCurve) -> InferredMixture:
    x = scored.scale(scored.scores)
    return InferredMixture(Gamma.fit(x, np.ones(len(x))), curve, len(x))
