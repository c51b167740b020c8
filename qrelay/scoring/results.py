"""What `evaluate` returns."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from qrelay.data.qrels import TopicTarget
from qrelay.data.topics import sort_topics
from qrelay.errors import InputError
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.weights import target_weights

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")
# By measure, then by topic.
RunScores = dict[str, dict[str, float]]


class RunEstimate(NamedTuple):
    """One run's estimated scores by one measure."""

    estimator: str
    mean: float
    interval: tuple[float, float] | None
    by_topic: dict[str, float]

    @classmethod
    def from_column(cls, estimate: Estimate, column: int, topics: Sequence[str]) -> Self:
        """Take one run from an estimate by the relevance model."""
        interval = float(estimate.low[column]), float(estimate.high[column])
        by_topic = dict(zip(topics, estimate.by_topic[:, column].tolist(), strict=True))
        return cls("model", float(estimate.value[column]), interval, by_topic)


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
    # By run and measure, the means and their estimators, where the estimator gives the mean.
    estimated_means: Mapping[str, dict[str, float]] = field(default_factory=dict)
    estimators: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # By measure, each topic's weight, where a release states it.
    topic_weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    # By run and measure, the share of its ranks that is outside the pool, where there is a pool.
    unpooled_by_measure: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    # By topic, where a session campaign's release states it.
    reformulation_types: Mapping[str, str] = field(default_factory=dict)
    # By measure, what combines the topics' scores, where that is not their arithmetic mean.
    aggregates: Mapping[str, Callable[[Collection[float]], float]] = field(default_factory=dict)
    # By run, why it has no scores.
    unscored: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_estimates(
        cls, measures: list[str], estimates: Mapping[str, Mapping[str, RunEstimate]]
    ) -> Self:
        """Build results from estimates by run and measure. A run may lack some measures."""

        def collect(part: str) -> dict[str, dict[str, Any]]:
            return {
                run: {m: v for m in measures if m in by and (v := getattr(by[m], part)) is not None}
                for run, by in estimates.items()
            }

        return cls(
            "model",
            measures,
            collect("by_topic"),
            intervals=collect("interval"),
            estimated_means=collect("mean"),
            estimators=collect("estimator"),
        )

    def __repr__(self) -> str:
        return f"<Results: {self.means}>"

    @cached_property
    def means(self) -> dict[str, dict[str, float]]:
        return dict(self.estimated_means) or {
            run: {measure: self._mean(measure, by) for measure, by in scores.items()}
            for run, scores in self.by_topic.items()
        }

    @cached_property
    def topics(self) -> list[str]:
        columns = (by for scores in self.by_topic.values() for by in scores.values())
        return sort_topics(set().union(*columns))

    @property
    def unpooled(self) -> dict[str, float]:
        """By run, the largest of its measures' unpooled shares."""
        return {run: max(by.values(), default=0) for run, by in self.unpooled_by_measure.items()}

    def summarise(self, run: str) -> dict[str, float | None]:
        """Give a run's means by column name, each followed by the ends of any interval."""
        row: dict[str, float | None] = {}
        for measure in self.measures:
            row[measure] = self.means[run].get(measure)
            if self.intervals:
                ends = self.intervals.get(run, {}).get(measure, (None, None))
                row[f"{measure} low"], row[f"{measure} high"] = ends
        return row

    def to_frame(self, by_topic: bool = False) -> "pandas.DataFrame":
        """Give a pandas frame with a column per measure, and a row per run or per run and topic."""
        try:
            import pandas
        except ImportError:
            raise ImportError("Results.to_frame needs pandas: pip install pandas") from None
        if not by_topic:
            return pandas.DataFrame([{"run": run, **self.summarise(run)} for run in self.by_topic])
        rows = [
            {"run": run, "topic": topic, **cells}
            for run, scores in self.by_topic.items()
            for topic in self.topics
            if (cells := {measure: by[topic] for measure, by in scores.items() if topic in by})
        ]
        return pandas.DataFrame(rows, columns=["run", "topic", *self.measures])

    def weights(self, measure: str, topics: list[str]) -> list[float]:
        """Give each of these topics its weight in their mean."""
        if stated := self.topic_weights.get(measure):
            total = math.fsum(stated[topic] for topic in topics)
            return [stated[topic] / total for topic in topics]
        if measure not in self.targets:
            return [1 / len(topics) for _ in topics]
        return target_weights([self.targets[measure][topic] for topic in topics]).tolist()

    def _mean(self, measure: str, scores: dict[str, float]) -> float:
        if measure in self.aggregates:
            return self.aggregates[measure](scores.values())
        shares = zip(self.weights(measure, list(scores)), scores.values(), strict=True)
        return math.fsum(weight * score for weight, score in shares)


def index_by_name(runs: Sequence[tuple[str, T]]) -> dict[str, T]:
    """Key each run's results by its name, which must be its own."""
    if len(by_name := dict(runs)) < len(runs):
        raise InputError("Two runs have the same name. Give each its own.")
    return by_name
