"""Is the ranking of runs good enough to stop judging?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.analysis.correlation import kendall_tau
from qrelay.analysis.reliability import topic_covariance
from qrelay.estimators.estimate import Estimate

# By custom, two rankings of runs count as the same from here up (Voorhees, 2001).
SAME_RANKING = 0.9
DRAWS = 1000
BATCHES = 40
# The covariance is an estimate too, and whoever keeps looking stops when it happens to be too
# small. So each draw's error is scaled by a log-normal factor; these two come from replays.
MEDIAN_SCALE = 1.1
SPREAD_OF_SCALE = 0.3
# Scores that agree to this many places are tied.
PLACES = 6


class Doubt(NamedTuple):
    """How near the ranking on show is to one that cannot be seen."""

    # That Kendall's tau between the two reaches the goal.
    chance: float
    expected_tau: float


class StopSignal(NamedTuple):
    # Whether `unjudged.chance` has reached the confidence.
    stop: bool
    confidence: float
    goal: float
    # Against these same topics, fully judged. More judgments a topic reduce it.
    unjudged: Doubt
    # Against all topics like these, had these been fully judged. Only more topics reduce it.
    topics: Doubt | None


def stop_signal(
    estimate: Estimate,
    *,
    confidence: float = 0.95,
    goal: float = SAME_RANKING,
    weights: NDArray[np.float64] | None = None,
) -> StopSignal | None:
    """None until there are two runs to rank. `weights` are those that the estimate was given."""
    if len(estimate.value) < 2 or not len(estimate.by_topic):
        return None
    unjudged = _doubt(estimate.value, estimate.covariance, goal)
    topics = None
    if len(estimate.by_topic) > 1:
        topics = _doubt(estimate.value, topic_covariance(estimate.by_topic, weights), goal)
    return StopSignal(unjudged.chance >= confidence, confidence, goal, unjudged, topics)


def _doubt(value: NDArray[np.float64], covariance: NDArray[np.float64], goal: float) -> Doubt:
    # A fixed seed: the same judgments must give the same signal.
    rng = np.random.default_rng(0)
    errors = rng.multivariate_normal(
        np.zeros_like(value), covariance, DRAWS, check_valid="ignore", method="eigh"
    )
    scales = rng.lognormal(np.log(MEDIAN_SCALE), SPREAD_OF_SCALE, (DRAWS, 1))
    truths = (value + scales * errors).round(PLACES)
    # In batches, since a draw takes memory for every pair of runs.
    taus = np.array([kendall_tau(part, value.round(PLACES)) for part in np.split(truths, BATCHES)])
    return Doubt(float(np.mean(taus >= goal)), float(taus.mean()))
