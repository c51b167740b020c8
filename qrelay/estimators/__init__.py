"""Ways of scoring runs from partial judgments."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from qrelay.estimators.estimate import Estimate
from qrelay.estimators.judged import estimate_from_judged
from qrelay.estimators.statap import estimate_from_samples
from qrelay.evidence import Evidence


class EstimateFunction(Protocol):
    def __call__(
        self,
        topics: Sequence[Evidence],
        measure: str = "AP",
        weights: NDArray[np.float64] | None = None,
    ) -> Estimate: ...


class Estimator(NamedTuple):
    title: str
    estimate: EstimateFunction


def _estimate_by_model(
    topics: Sequence[Evidence], measure: str = "AP", weights: NDArray[np.float64] | None = None
) -> Estimate:
    # Only the model needs scipy, which takes longer to import than prels take to score.
    from qrelay.estimators.model import estimate_by_model

    return estimate_by_model(topics, measure, weights)


ESTIMATORS = {
    "model": Estimator("Model of relevance", _estimate_by_model),
    "statap": Estimator("statAP", estimate_from_samples),
    "judged": Estimator("Judged documents only", estimate_from_judged),
}
