"""Estimators of the runs' scores from incomplete judgments."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from qrelay.estimators.estimate import Estimate
from qrelay.measures.definition import FormName

if TYPE_CHECKING:
    from qrelay.data.topic_state import TopicState


class EstimateFunction(Protocol):
    """Estimates each run's mean score over the topics, with optional topic weights."""

    def __call__(
        self,
        topics: Sequence["TopicState"],
        measure: str = "AP",
        weights: NDArray[np.float64] | None = None,
    ) -> Estimate: ...


class Estimator(NamedTuple):
    """An estimator, with the title that pages show."""

    title: str
    estimate: EstimateFunction
    # The formula that it needs of a measure.
    form: FormName


def _import_lazily(module: str, name: str) -> EstimateFunction:
    """Import an estimator lazily: scipy takes longer to import than most runs take to score."""
    return lambda *given, **named: getattr(import_module(module, __name__), name)(*given, **named)


ESTIMATORS = {
    "model": Estimator(
        "Relevance model", _import_lazily(".model", "estimate_by_model"), "expected"
    ),
    "statap": Estimator("statAP", _import_lazily(".statap", "estimate_from_samples"), "weighted"),
    "judged": Estimator(
        "Judged documents only", _import_lazily(".judged", "estimate_from_judged"), "plain"
    ),
}
