"""What `evaluate` returns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from qrelay.data.qrels import TopicTarget
from qrelay.data.topics import sort_topics
from qrelay.estimators.weights import target_weights

# By measure, then by topic.
RunScores = dict[str, dict[str, float]]


@dataclass(frozen=True, repr=False)
class Results:
    """Runs' scores. Runs are keyed by name, and measures as they were asked for."""

    estimator: str
    measures: list[str]
    by_topic: dict[str, RunScores]
    # Each topic's target, for the measures whose mean gives each target an equal share.
    targets: Mapping[str, Mapping[str, TopicTarget]] = field(default_factory=dict)
    # By run and measure, the ends of a 95% interval, where the estimator gives one.
    intervals: Mapping[str, Mapping[str, tuple[float, float]]] = field(default_factory=dict)
    # By run, the variance of statMAP that NIST's script prints.
    variances: Mapping[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Results: {self.means}>"

    @cached_property
    def means(self) -> dict[str, dict[str, float]]:
        return {
            run: {measure: self._mean(measure, by) for measure, by in scores.items()}
            for run, scores in self.by_topic.items()
        }

    @cached_property
    def topics(self) -> list[str]:
        columns = (by for scores in self.by_topic.values() for by in scores.values())
        return sort_topics(set().union(*columns))

    def weights(self, measure: str, topics: list[str]) -> list[float]:
        """Give each of these topics its weight in their mean."""
        if measure not in self.targets:
            return [1 / len(topics) for _ in topics]
        return target_weights([self.targets[measure][topic] for topic in topics]).tolist()

    def _mean(self, measure: str, scores: dict[str, float]) -> float:
        shares = zip(self.weights(measure, list(scores)), scores.values(), strict=True)
        return math.fsum(weight * score for weight, score in shares)
