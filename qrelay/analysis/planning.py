"""Many topics judged thinly, or a few deeply? The hours that a reliable ranking takes.

A ranking's stability on n topics is runs / (runs + bias + (interaction + noise) / n). That is
generalizability theory with two more terms for unjudged documents: the noise that they add to each
topic's scores, and the part of it that favours the same runs on every topic.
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


class Noise(NamedTuple):
    """What is usual for an estimator. Rough figures, from replays of TREC tracks."""

    # At a target of 1, in multiples of the interaction.
    size: float
    lasting_share: float


MODEL_NOISE = Noise(8, 0.01)
OTHER_NOISE = Noise(40, 0.005)


class Variances(NamedTuple):
    runs: float
    interaction: float
    # Judging noise, at a target of 1; it falls in inverse proportion to the target.
    noise: float
    # The share of the noise that is bias, and that no number of topics averages out.
    lasting_share: float = 0

    def topics_needed(self, target: int, goal: float) -> int | None:
        noise = self.noise / target
        signal = self.runs - goal / (1 - goal) * self.lasting_share * noise
        return topics_needed(signal, self.interaction + noise, goal)


class Allocation(NamedTuple):
    target: int
    topics: int
    judgments: int
    hours: float


class Advice(NamedTuple):
    # One for each target that can reach the goal; none if the runs do not differ.
    mixes: list[Allocation]
    # Of those that need no more topics than there are.
    cheapest: Allocation | None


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
        if topics := variances.topics_needed(target, goal):
            hours = topics * timings.topic_seconds(target) / 3600
            mixes.append(Allocation(target, topics, topics * target, hours))
    possible = [mix for mix in mixes if topics_available is None or mix.topics <= topics_available]
    return Advice(mixes, min(possible, key=lambda mix: mix.hours, default=None))


def typical_variances(estimator: str) -> Variances:
    """To plan on before any judging: the variances among TREC-3's better runs."""
    runs, interaction = 0.0028117, 0.010152
    usual = _usual_noise(estimator)
    return Variances(runs, interaction, usual.size * interaction, usual.lasting_share)


def measure_variances(estimate: Estimate, judgments: ArrayLike, estimator: str) -> Variances | None:
    """From a campaign's estimate and each topic's count of judgments. None if it is too early."""
    topic_count, run_count = estimate.by_topic.shape
    if topic_count < LEAST_TOPICS or run_count < 2:
        return None
    seen, usual = variance_components(estimate.by_topic), _usual_noise(estimator)
    noise = topic_count * _variance_of_gaps(estimate.covariance)
    interaction = seen.interaction
    # A sample's scores vary by their noise too; a model's expectations leave it out.
    if estimator != "model":
        noise = min(noise, MOST_NOISE_SHARE * interaction)
        interaction -= noise
    noise /= float(np.mean(1 / np.maximum(judgments, 1)))
    # Topics judged nearly to the end of their pools have no noise left to tell of thinner ones.
    noise = max(noise, usual.size / 2 * interaction)
    return Variances(seen.runs, interaction, noise, usual.lasting_share)


def _usual_noise(estimator: str) -> Noise:
    return MODEL_NOISE if estimator == "model" else OTHER_NOISE


def _variance_of_gaps(covariance: NDArray[np.float64]) -> float:
    """An error that all runs share moves no run past another, and so is left out."""
    run_count = len(covariance)
    return float((covariance.trace() - covariance.sum() / run_count) / (run_count - 1))
