"""One gamma for all scores, split by a precision-recall curve (Kanoulas et al., 2010)."""

from typing import NamedTuple

import numpy as np

from qrelay.distributions.curve import Curve
from qrelay.distributions.densities import Gamma
from qrelay.distributions.scores import Floats, ScoredList


class Inferred(NamedTuple):
    """Offers what a `Mixture` does."""

    overall: Gamma
    curve: Curve
    length: int

    def densities(self, x: Floats) -> tuple[Floats, Floats]:
        overall, chance = self.overall.density(x), self.probability(x)
        return overall * chance, overall * (1 - chance)

    def tails(self, x: Floats) -> tuple[Floats, Floats]:
        above = self.overall.tail(x)
        relevant = self.curve.recall(self.length * above) * self.curve.relevant_total / self.length
        return relevant, above - relevant

    def probability(self, x: Floats) -> Floats:
        return self.curve.probability(self.length * self.overall.tail(x))


def fit_inferred(scored: ScoredList, curve: Curve) -> Inferred:
    x = scored.scale(scored.scores)
    return Inferred(Gamma.fit(x, np.ones(len(x))), curve, len(x))
