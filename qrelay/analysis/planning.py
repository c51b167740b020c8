"""Find the cheapest allocation of topics and judgments per topic that ranks runs reliably.

The stability of a ranking on n topics is runs / (runs + bias + (interaction + error) / n). This is
generalizability theory with two more terms for unjudged documents: the variance of the estimation
error in each topic's scores, and the squared bias, which favours the same runs on every topic.
"""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qrelay.analysis.reliability import STABILITY_GOAL, topics_needed, variance_components
from qrelay.estimators.estimate import Estimate
from qrelay.parameters import FITTED, ErrorProfile

# A target is a number of judgments per topic.
TARGETS = (8, 16, 32, 64, 128)
# With fewer topics, the variance estimates are too imprecise for planning.
MIN_TOPICS = 10
# A small sample's estimate of its error variance can exceed the total observed variance.
MAX_ERROR_FRACTION = 0.75


class Timings(NamedTuple):
    """The time that judging takes, in seconds."""

    # Choosing a query and writing it up, before its first judgment.
    topic: float
    # Per judgment, keyed by target.
    judgment: Mapping[int, float]

    def topic_seconds(self, target: int) -> float:
        """Return the time for a whole topic, interpolating for targets with no measurements."""
        targets, seconds = zip(*sorted(self.judgment.items()), strict=True)
        return self.topic + target * float(np.interp(np.log(target), np.log(targets), seconds))


# The Million Query track of 2008 (Carterette et al., 2009). The time per topic is the sum of
# refreshing the list of queries, viewing it, viewing it for the last time, and writing the topic.
PUBLISHED_TIMINGS = Timings(2.41 + 22 + 29 + 76, {8: 15, 16: 13, 32: 15, 64: 11, 128: 9})


class Variances(NamedTuple):
    """The variance components that determine the stability of a ranking."""

    runs: float
    interaction: float
    # The variance of the estimation error at a target of 1. At target t it is this divided by t.
    error: float
    # The squared bias, as a fraction of the error variance. More topics do not reduce it.
    bias_fraction: float = 0

    def topics_needed(self, target: int, goal: float) -> int | None:
        error = self.error / target
        signal = self.runs - goal / (1 - goal) * self.bias_fraction * error
        return topics_needed(signal, self.interaction + error, goal)


class Allocation(NamedTuple):
    """A number of topics and of judgments per topic, with its cost."""

    target: int
    topics: int
    judgments: int
    hours: float


class JudgingPlan(NamedTuple):
    """The allocations that reach the stability goal, and the cheapest feasible one."""

    # One for each target that can reach the goal; none if the runs do not differ.
    allocations: list[Allocation]
    # Among the allocations that need no more topics than are available.
    cheapest: Allocation | None


def plan_judging(
    variances: Variances,
    timings: Timings = PUBLISHED_TIMINGS,
    *,
    targets: Sequence[int] = TARGETS,
    goal: float = STABILITY_GOAL,
    topics_available: int | None = None,
) -> JudgingPlan:
    """For each target, find the fewest topics that reach the goal and the hours that they take."""
    allocations = []
    for target in targets:
        if topics := variances.topics_needed(target, goal):
            hours = topics * timings.topic_seconds(target) / 3600
            allocations.append(Allocation(target, topics, topics * target, hours))
    feasible = [
        allocation
        for allocation in allocations
        if topics_available is None or allocation.topics <= topics_available
    ]
    return JudgingPlan(allocations, min(feasible, key=attrgetter("hours"), default=None))


def typical_variances(estimator: str) -> Variances:
    """Return default variances for planning before any judging, from TREC-3's better runs."""
    runs, interaction = 0.0028117, 0.010152
    typical = _get_typical_error(estimator)
    return Variances(
        runs, interaction, typical.relative_variance * interaction, typical.bias_fraction
    )


def measure_variances(estimate: Estimate, judgments: ArrayLike, estimator: str) -> Variances | None:
    """Estimate the variances from a campaign's scores and its number of judgments per topic.

    Returns None if there are too few topics or runs.
    """
    topic_count, run_count = estimate.by_topic.shape
    if topic_count < MIN_TOPICS or run_count < 2:
        return None
    observed, typical = variance_components(estimate.by_topic), _get_typical_error(estimator)
    error = topic_count * compute_centred_variance(estimate.covariance)
    interaction = observed.interaction
    # The variance of sample estimates includes their error; that of posterior means does not.
    if estimator != "model":
        error = min(error, MAX_ERROR_FRACTION * interaction)
        interaction -= error
    error /= float(np.mean(1 / np.maximum(judgments, 1)))
    # Almost fully judged topics have almost no error, which says nothing about smaller targets.
    error = max(error, typical.relative_variance / 2 * interaction)
    return Variances(observed.runs, interaction, error, typical.bias_fraction)


def _get_typical_error(estimator: str) -> ErrorProfile:
    return FITTED.analysis.model_error if estimator == "model" else FITTED.analysis.sampling_error


def compute_centred_variance(covariance: NDArray[np.float64]) -> float:
    """Average the error variance, without the part common to all runs, which changes no rank."""
    run_count = len(covariance)
    return float((covariance.trace() - covariance.sum() / run_count) / (run_count - 1))
