"""Many topics judged thinly, or a few deeply? The hours that a reliable ranking takes.

A ranking's stability on n topics is runs / (runs + (interaction + noise) / n): generalizability
theory, with one more term for the noise that unjudged documents add to each topic's scores.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qrelay.analysis.reliability import RELIABLE, topics_needed, variance_components
from qrelay.estimators.estimate import Estimate

TARGETS = (8, 16, 32, 64, 128)
# Fewer topics than this say too little of the variances to plan on.
LEAST_TOPICS = 10
# Judging noise at a target of 1, in multiples of the interaction. Rough figures, from replays.
MODEL_NOISE = 12
OTHER_NOISE = 40
# A small sample's own idea of its noise can exceed all the variance that there is.
MOST_NOISE_SHARE = 0.75


class Timings(NamedTuple):
    """In seconds."""

    # Choosing a query and writing it up, before its first judgment.
    topic: float
    # By target.
    judgment: Mapping[int, float]

    def topic_seconds(self, target: int) -> float:
        """One whole topic. A target that was never timed takes after its neighbours."""
        targets, seconds = zip(*sorted(self.judgment.items()), strict=True)
        return self.topic + target * float(np.interp(np.log(target), np.log(targets), seconds))


# The Million Query track of 2008 (Carterette et al., 2009). A topic is a refresh of the offered
# queries, a view of them, the last view, and the writing.
PUBLISHED_TIMINGS = Timings(2.41 + 22 + 29 + 76, {8: 15, 16: 13, 32: 15, 64: 11, 128: 9})


class Variances(NamedTuple):
    runs: float
    interaction: float
    # Judging noise, at a target of 1; it falls in inverse proportion to the target.
    noise: float

    def noise_at(self, target: int) -> float:
        return self.noise / target


class Mix(NamedTuple):
    target: int
    topics: int
    judgments: int
    hours: float


class Advice(NamedTuple):
    # One for each target; none if the runs do not differ.
    mixes: list[Mix]
    # Of those that need no more topics than there are.
    cheapest: Mix | None


def plan_judging(
    variances: Variances,
    timings: Timings = PUBLISHED_TIMINGS,
    *,
    targets: Sequence[int] = TARGETS,
    goal: float = RELIABLE,
    topics_available: int | None = None,
) -> Advice:
    mixes = []
    for target in targets:
        noise = variances.interaction + variances.noise_at(target)
        if topics := topics_needed(variances.runs, noise, goal):
            hours = topics * timings.topic_seconds(target) / 3600
            mixes.append(Mix(target, topics, topics * target, hours))
    possible = [mix for mix in mixes if topics_available is None or mix.topics <= topics_available]
    return Advice(mixes, min(possible, key=lambda mix: mix.hours, default=None))


def typical_variances(estimator: str) -> Variances:
    """To plan on before any judging: the variances among TREC-3's better runs."""
    runs, interaction = 0.0028117, 0.010152
    noise = MODEL_NOISE if estimator == "model" else OTHER_NOISE
    return Variances(runs, interaction, noise * interaction)


def measure_variances(estimate: Estimate, judgments: ArrayLike, estimator: str) -> Variances | None:
    """From a campaign's estimate and each topic's count of judgments. None if it is too early."""
    topic_count, run_count = estimate.by_topic.shape
    if topic_count < LEAST_TOPICS or run_count < 2:
        return None
    seen = variance_components(estimate.by_topic)
    noise = topic_count * _variance_of_gaps(estimate.covariance)
    interaction = seen.interaction
    # A sample's scores vary by their noise too; a model's expectations leave it out.
    if estimator != "model":
        noise = min(noise, MOST_NOISE_SHARE * interaction)
        interaction -= noise
    return Variances(seen.runs, interaction, noise / float(np.mean(1 / np.maximum(judgments, 1))))


def _variance_of_gaps(covariance: NDArray[np.float64]) -> float:
    """An error that all runs share moves no run past another, and so is left out."""
    run_count = len(covariance)
    return float((covariance.trace() - covariance.sum() / run_count) / (run_count - 1))
