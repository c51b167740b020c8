"""Ways of scoring runs from partial judgments."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.judged import estimate_from_judged


class EstimateFunction(Protocol):
    def __call__(
        self,
        topics: Sequence[TopicState],
        measure: str = "AP",
        weights: NDArray[np.float64] | None = None,
    ) -> Estimate: ...


class Estimator(NamedTuple):
    title: str
    estimate: EstimateFunction


def _on_first_use(module: str, name: str) -> EstimateFunction:
    """These lead to scipy, which takes longer to import than prels take to score."""
    return lambda *given, **named: getattr(import_module(module, __name__), name)(*given, **named)


ESTIMATORS = {
    "model": Estimator("Model of relevance", _on_first_use(".model", "estimate_by_model")),
    "statap": Estimator("statAP", _on_first_use(".statap", "estimate_from_samples")),
    "judged": Estimator("Judged documents only", estimate_from_judged),
}
