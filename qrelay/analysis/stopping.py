"""The stopping rule: stop judging once the ranking of runs is probably correct."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.analysis.correlation import kendall_tau
from qrelay.analysis.reliability import topic_covariance
from qrelay.estimators.estimate import Estimate
from qrelay.parameters import FITTED

# By convention, two rankings of runs are equivalent at this tau or above (Voorhees, 2001).
EQUIVALENT_TAU = 0.9
DRAWS = 1000
BATCHES = 40
# Scores that agree to this many decimals are tied.
DECIMALS = 6


class RankingConfidence(NamedTuple):
    """How close the estimated ranking is to the true one, under one source of uncertainty."""

    # The probability that Kendall's tau between the two rankings reaches the goal.
    probability: float
    expected_tau: float


class StopSignal(NamedTuple):
    """Whether to stop judging, with the confidence in the ranking."""

    # Whether `unjudged.probability` has reached the confidence.
    stop: bool
    confidence: float
    goal: float
    # The truth is these same topics, fully judged. More judgments per topic raise the confidence.
    unjudged: RankingConfidence
    # The truth is the population of topics. Only more topics raise the confidence.
    topics: RankingConfidence | None


def stop_signal(
    estimate: Estimate,
    *,
    confidence: float = 0.95,
    goal: float = EQUIVALENT_TAU,
    weights: NDArray[np.float64] | None = None,
) -> StopSignal | None:
    """Apply the stopping rule to an estimate. Returns None if there are not two runs to rank.

    `weights` are the topic weights that the estimate was computed with.
    """
    if len(estimate.value) < 2 or not len(estimate.by_topic):
        return None
    unjudged = _simulate_confidence(estimate.value, estimate.covariance, goal)
    topics = None
    if len(estimate.by_topic) > 1:
        topics = _simulate_confidence(
            estimate.value, topic_covariance(estimate.by_topic, weights), goal
        )
    return StopSignal(unjudged.probability >= confidence, confidence, goal, unjudged, topics)


def _simulate_confidence(
    value: NDArray[np.float64], covariance: NDArray[np.float64], goal: float
) -> RankingConfidence:
    # A fixed seed: the same judgments must give the same signal.
    rng = np.random.default_rng(0)
    errors = rng.multivariate_normal(
        np.zeros_like(value), covariance, DRAWS, check_valid="ignore", method="eigh"
    )
    # The covariance is itself an estimate, and optional stopping selects the moments when it is
    # too small.
    fitted = FITTED.analysis
    scales = rng.lognormal(np.log(fitted.scale_median), fitted.scale_sigma, (DRAWS, 1))
    truths = (value + scales * errors).round(DECIMALS)
    # In batches, since a draw takes memory for every pair of runs.
    taus = np.array(
        [kendall_tau(part, value.round(DECIMALS)) for part in np.split(truths, BATCHES)]
    )
    return RankingConfidence(float(np.mean(taus >= goal)), float(taus.mean()))
