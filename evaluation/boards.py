"""A board is the runs' scores by one measure and one estimator."""

import io
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qrelay.analysis.reliability import topic_covariance
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.confidence import expected_tau
from qrelay.estimators.estimate import Estimate

MAP = "MAP"
WEIGHTED_MAP = "Weighted MAP"
MODEL = "model"
STATAP = "statap"
JUDGED = "judged"


class Method(NamedTuple):
    measure: str
    estimator: str

    def __str__(self) -> str:
        return f"{self.measure} by {self.estimator}"

    @property
    def estimator_title(self) -> str:
        return ESTIMATORS[self.estimator].title

    @property
    def measure_in_prose(self) -> str:
        return "weighted MAP" if self.measure == WEIGHTED_MAP else self.measure

    @property
    def topic_measure(self) -> str:
        """What the measure is called on a single topic."""
        return "AP" if self.measure in (MAP, WEIGHTED_MAP) else self.measure

    @property
    def has_doubt(self) -> bool:
        """Whether it says anything of what the unjudged documents could change."""
        return self.estimator != JUDGED


class Board(NamedTuple):
    method: Method
    # The position in the campaign of each run of `estimate`.
    runs: NDArray[np.intp]
    # Each topic's weight in the mean.
    weights: NDArray[np.float64]
    # Which topics have scores of their own in `estimate.by_topic`.
    scored: NDArray[np.bool_]
    estimate: Estimate

    @property
    def order(self) -> list[int]:
        """Places in `estimate`, best run first."""
        return np.argsort(-self.estimate.value, kind="stable").tolist()

    @property
    def own_scores(self) -> NDArray[np.float64]:
        """Scored topics by runs."""
        return self.estimate.by_topic[self.scored]

    @property
    def own_weights(self) -> NDArray[np.float64]:
        return self.weights[self.scored]

    @property
    def doubts(self) -> dict[str, Estimate]:
        """The estimate with each doubt about its ranking that can be told."""
        doubts = {}
        if len(self.runs) > 1 and self.method.has_doubt:
            doubts["unjudged"] = self.estimate
        if len(self.runs) > 1 and self.scored.sum() > 1:
            covariance = topic_covariance(self.own_scores, self.own_weights)
            doubts["topics"] = self.estimate._replace(covariance=covariance)
        return doubts

    @property
    def expected_taus(self) -> dict[str, float]:
        return {doubt: expected_tau(estimate) for doubt, estimate in self.doubts.items()}

    def by_row(self, values: NDArray[np.float64]) -> Callable[[int], float | None]:
        """Looks up a topic's value, if it has scores of its own."""
        return lambda row: float(values[row]) if self.scored[row] else None

    def place_of(self, position: int) -> int:
        return self.runs.tolist().index(position)

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        for array in (self.runs, self.weights, self.scored, *self.estimate):
            np.save(stream, array, allow_pickle=False)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, method: Method, content: bytes) -> Self:
        stream = io.BytesIO(content)
        runs, weights, scored = (np.load(stream) for _ in range(3))
        estimate = Estimate(*(np.load(stream) for _ in Estimate._fields))
        return cls(method, runs, weights, scored, estimate)
