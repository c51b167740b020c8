"""The reliability of a test collection, by generalizability theory.

Score matrices have shape (topics, runs). The formulas are Brennan's, as in Urbano's gt4ireval.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, fdtri

from qrelay.errors import InputError

STABILITY_GOAL = 0.95


class VarianceComponents(NamedTuple):
    """The variance components of a single score."""

    runs: float
    topics: float
    interaction: float

    @property
    def shares(self) -> "VarianceComponents":
        total = sum(self) or 1.0
        return VarianceComponents(*(part / total for part in self))


class Stability(NamedTuple):
    """A stability coefficient, from 0 to 1, with its confidence interval."""

    value: float
    low: float
    high: float
    # The topics needed to reach the goal. None if the runs do not differ, so it is unreachable.
    topics_needed: int | None


class Reliability(NamedTuple):
    """The result of a generalizability study."""

    topics: int
    runs: int
    components: VarianceComponents
    # The generalizability coefficient (E rho^2): the stability of differences between runs.
    ranking: Stability
    # The index of dependability (Phi): the stability of absolute scores.
    scores: Stability


class _MeanSquares(NamedTuple):
    runs: float
    topics: float
    error: float


def assess_reliability(
    scores: NDArray[np.float64],
    *,
    topics: int | None = None,
    goal: float = STABILITY_GOAL,
    confidence: float = 0.95,
) -> Reliability:
    """Estimate the stability of a collection of `topics` topics (by default, those in `scores`)."""
    topic_count, run_count = scores.shape
    components = variance_components(scores)
    size = topics or topic_count
    squares = _compute_mean_squares(scores)
    tail = (1 - confidence) / 2
    low = _compute_ratio_limits(squares, topic_count, run_count, 1 - tail)
    high = _compute_ratio_limits(squares, topic_count, run_count, tail)

    def build_stability(error: float, low: float, high: float) -> Stability:
        signal = _divide(components.runs, error)
        value, low, high = (_compute_stability(ratio, size) for ratio in (signal, low, high))
        return Stability(value, low, high, topics_needed(components.runs, error, goal))

    return Reliability(
        size,
        run_count,
        components,
        ranking=build_stability(components.interaction, low[0], high[0]),
        scores=build_stability(components.topics + components.interaction, low[1], high[1]),
    )


def variance_components(scores: NDArray[np.float64]) -> VarianceComponents:
    """Estimate the components by two-way analysis of variance; negative estimates become 0."""
    topic_count, run_count = scores.shape
    if min(topic_count, run_count) < 2:
        raise InputError(
            "Reliability needs scores for at least 2 topics and 2 runs, "
            f"but there are {topic_count} and {run_count}."
        )
    squares = _compute_mean_squares(scores)
    return VarianceComponents(
        runs=max(0.0, (squares.runs - squares.error) / topic_count),
        topics=max(0.0, (squares.topics - squares.error) / run_count),
        interaction=squares.error,
    )


def topics_needed(
    run_variance: float, error_variance: float, goal: float = STABILITY_GOAL
) -> int | None:
    """Return the fewest topics at which the stability reaches the goal, or None if none do."""
    if run_variance <= 0:
        return None
    return max(1, math.ceil(goal / (1 - goal) * error_variance / run_variance))


def drop_weakest_runs(scores: NDArray[np.float64], share: float) -> NDArray[np.float64]:
    """Drop this share of the runs, weakest first, because weak runs inflate the stability."""
    means = scores.mean(axis=0)
    return scores[:, means >= np.quantile(means, share)]


def topic_covariance(
    scores: NDArray[np.float64], weights: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """Estimate the covariance of the runs' mean scores under topic sampling."""
    weights = np.ones(len(scores)) if weights is None else weights
    covariance = np.atleast_2d(np.cov(scores, rowvar=False))
    return covariance * np.sum(weights**2) / np.sum(weights) ** 2


def _compute_mean_squares(scores: NDArray[np.float64]) -> _MeanSquares:
    topic_count, run_count = scores.shape
    # Subtract the first run's scores, so that identical runs give exactly 0, not rounding error.
    differences = scores - scores[:, :1]
    differences -= differences.mean(axis=1, keepdims=True)
    run_means = differences.mean(axis=0)
    return _MeanSquares(
        runs=float(topic_count * run_means.var(ddof=1)),
        topics=float(run_count * scores.mean(axis=1).var(ddof=1)),
        error=float(np.sum((differences - run_means) ** 2) / ((topic_count - 1) * (run_count - 1))),
    )


def _compute_ratio_limits(
    squares: _MeanSquares, topic_count: int, run_count: int, quantile: float
) -> tuple[float, float]:
    """Compute one confidence limit of the per-topic signal-to-noise ratios: ranking and scores."""
    runs, topics, error = squares
    df = run_count - 1
    f_exact = chdtri(df, 1 - quantile) / df
    f_error = fdtri(df, df * (topic_count - 1), quantile)
    f_topics = fdtri(df, topic_count - 1, quantile)
    if runs <= error * f_error:
        return 0.0, 0.0
    signal = runs**2 - f_exact * runs * error + (f_exact - f_error) * f_error * error**2
    noise = df * f_exact * runs * error + f_topics * runs * topics
    return (
        _divide(runs - error * f_error, error * f_error * topic_count),
        _divide(run_count * signal, topic_count * noise),
    )


def _divide(signal: float, noise: float) -> float:
    if signal <= 0:
        return 0.0
    return float(signal / noise) if noise else math.inf


def _compute_stability(signal_to_noise: float, topic_count: int) -> float:
    return 1 - 1 / (1 + topic_count * signal_to_noise)
