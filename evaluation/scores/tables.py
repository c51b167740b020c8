"""Score tables: the runs' scores by one measure and one estimator."""

import io
from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from judging.selection.estimators import suits_statap
from qrelay.analysis.reliability import topic_covariance
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.confidence import expected_tau
from qrelay.estimators.estimate import Estimate
from qrelay.measures import parse_measure

MAP = "MAP"
WEIGHTED_MAP = "Weighted MAP"
MODEL = "model"
STATAP = "statap"
JUDGED = "judged"


class ScoringMethod(NamedTuple):
    """A measure, and the estimator that computes it."""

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
        """The measure's name for a single topic."""
        return "AP" if self.measure in (MAP, WEIGHTED_MAP) else self.measure

    @property
    def is_supported(self) -> bool:
        """Whether the estimator has a formula for this ad hoc measure."""
        definition = parse_measure(self.topic_measure).definition
        return definition.supports(ESTIMATORS[self.estimator].form)

    @property
    def is_suitable(self) -> bool:
        """Whether it may be shown unasked. statAP's P@k and nDCG@k are erratic, and can pass 1."""
        return self.estimator != STATAP or suits_statap(self.topic_measure)

    @property
    def has_intervals(self) -> bool:
        """Whether the estimator gives the uncertainty from unjudged documents."""
        return self.estimator != JUDGED


class ScoreTable(NamedTuple):
    """The runs' scores by one method, overall and by topic."""

    method: ScoringMethod
    # The position in the campaign of each run of `estimate`.
    runs: NDArray[np.intp]
    # Each topic's weight in the mean.
    weights: NDArray[np.float64]
    estimate: Estimate

    @property
    def order(self) -> list[int]:
        """Indices into `estimate`, best run first."""
        return np.argsort(-self.estimate.value, kind="stable").tolist()

    @property
    def is_scored(self) -> NDArray[np.bool_]:
        """Whether each topic has scores. With statAP, that needs a relevant sampled document."""
        return self.estimate.is_scored

    @property
    def unscored_count(self) -> int:
        return int((~self.is_scored).sum())

    @property
    def topic_scores(self) -> NDArray[np.float64]:
        """The scores as a matrix of scored topics by runs."""
        return self.estimate.by_topic[self.is_scored]

    @property
    def topic_weights(self) -> NDArray[np.float64]:
        return self.weights[self.is_scored]

    @property
    def by_uncertainty_source(self) -> dict[str, Estimate]:
        """The estimate with the covariance from each source: "unjudged" documents and "topics"."""
        estimates = {}
        if len(self.runs) > 1 and self.method.has_intervals:
            estimates["unjudged"] = self.estimate
        if len(self.runs) > 1 and self.is_scored.sum() > 1:
            covariance = topic_covariance(self.topic_scores, self.topic_weights)
            estimates["topics"] = self.estimate._replace(covariance=covariance)
        return estimates

    @property
    def expected_taus(self) -> dict[str, float]:
        return {
            source: expected_tau(estimate)
            for source, estimate in self.by_uncertainty_source.items()
        }

    def index_by_row(self, values: NDArray[np.float64]) -> Callable[[int], float | None]:
        """Make a lookup from a topic's row to its value. It gives None for a topic not scored."""
        return lambda row: float(values[row]) if self.is_scored[row] else None

    def index_of(self, position: int) -> int:
        """Find the index in `estimate` of the run at this position in the campaign."""
        return self.runs.tolist().index(position)

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        for array in (self.runs, self.weights, *self.estimate):
            np.save(stream, array, allow_pickle=False)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, method: ScoringMethod, content: bytes) -> Self:
        stream = io.BytesIO(content)
        runs, weights = np.load(stream), np.load(stream)
        estimate = Estimate._make(np.load(stream) for _ in Estimate._fields)
        return cls(method, runs, weights, estimate)


class NamedRun(Protocol):
    """The fields of a run that plots and exports show."""

    @property
    def name(self) -> str: ...

    @property
    def is_late(self) -> bool: ...
