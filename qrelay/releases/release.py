"""What a release holds for scoring runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.estimators.new_runs import JudgedPools
from qrelay.measures import Measure
from qrelay.releases.schema import SCORING_METHOD


class PublishedScores(NamedTuple):
    """The scores of a campaign's own runs by one measure and one estimator."""

    measure: str
    estimator: str
    # The rows in the pools of the runs that have scores.
    rows: list[int]
    # One entry for each of `rows`. The estimator may give no 95% intervals.
    means: list[float]
    intervals: list[tuple[float, float]] | None
    # Topics by `rows`, with NaN for a topic that the estimator gives no scores.
    by_topic: NDArray[np.float64]
    # Each topic's weight in the means.
    weights: NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Release:
    """A campaign's pools, judgments, model parameters and published scores."""

    pools: JudgedPools
    # The name of each row of the pools.
    run_names: Sequence[str]
    # The headline comes first. A measure's estimators are in order of preference.
    published: Sequence[PublishedScores]
    # The subtopic qrels of a diversity campaign, or the session qrels of a session campaign.
    qrels: Qrels | None = None
    # By topic, each session's type of reformulation.
    reformulation_types: Mapping[str, str] = field(default_factory=dict)
    scoring_method: int = SCORING_METHOD

    @property
    def min_grade(self) -> int:
        return self.pools.topics[0].min_grade

    @property
    def is_session(self) -> bool:
        return self.qrels is not None and self.qrels.kind == QrelsKind.SESSION

    @property
    def qrels_min_grade(self) -> int:
        """The minimum relevant grade on the scale of `qrels`. Subtopic qrels are binary."""
        return self.min_grade if self.is_session else 1

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(scores.measure for scores in self.published))

    def is_imputed(self, measure: Measure) -> bool:
        """Say whether a measure is estimated from `qrels`, and not from the pools' grades."""
        return self.is_session or measure.definition.supports("diversity")
