"""Would other topics give the same verdict? Generalizability theory, on a table of scores.

Tables are topics by runs. The formulas are Brennan's, as Urbano's gt4ireval applies them.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, fdtri

from qrelay.errors import InputError

RELIABLE = 0.95


class Components(NamedTuple):
    """Variance of one score, by its source."""

    runs: float
    topics: float
    interaction: float

    @property
    def shares(self) -> "Components":
        total = sum(self) or 1.0
        return Components(*(part / total for part in self))


class Stability(NamedTuple):
    """From 0 to 1, with an interval."""

    value: float
    low: float
    high: float
    # To reach the goal. None if the runs do not differ, so that no number of topics would do.
    topics_needed: int | None


class Reliability(NamedTuple):
    topics: int
    runs: int
    components: Components
    # E rho^2: do the runs keep their order and gaps on other topics?
    ranking: Stability
    # Phi: do they keep their very scores?
    scores: Stability


class _MeanSquares(NamedTuple):
    runs: float
    topics: float
    error: float


def assess_reliability(
    scores: NDArray[np.float64],
    *,
    topics: int | None = None,
    goal: float = RELIABLE,
    confidence: float = 0.95,
) -> Reliability:
    """The stability of a collection of `topics` topics like these; by default, of as many."""
    topic_count, run_count = scores.shape
    components = variance_components(scores)
    size = topics or topic_count
    squares = _mean_squares(scores)
    tail = (1 - confidence) / 2
    low = _signal_limits(squares, topic_count, run_count, 1 - tail)
    high = _signal_limits(squares, topic_count, run_count, tail)

    def stability(noise: float, low: float, high: float) -> Stability:
        signal = _ratio(components.runs, noise)
        value, low, high = (_stability(ratio, size) for ratio in (signal, low, high))
        return Stability(value, low, high, topics_needed(components.runs, noise, goal))

    return Reliability(
        size,
        run_count,
        components,
        ranking=stability(components.interaction, low[0], high[0]),
        scores=stability(components.topics + components.interaction, low[1], high[1]),
    )


def variance_components(scores: NDArray[np.float64]) -> Components:
    topic_count, run_count = scores.shape
    if min(topic_count, run_count) < 2:
        raise InputError(
            "Reliability needs scores for at least 2 topics and 2 runs, "
            f"but there are {topic_count} and {run_count}."
        )
    squares = _mean_squares(scores)
    return Components(
        runs=max(0.0, (squares.runs - squares.error) / topic_count),
        topics=max(0.0, (squares.topics - squares.error) / run_count),
        interaction=squares.error,
    )


def topics_needed(run_variance: float, noise: float, goal: float = RELIABLE) -> int | None:
    """How many topics, each adding `noise`, make the stability reach the goal."""
    if run_variance <= 0:
        return None
    return max(1, math.ceil(goal / (1 - goal) * noise / run_variance))


def drop_weakest_runs(scores: NDArray[np.float64], share: float) -> NDArray[np.float64]:
    """Any topic tells a broken run from a good one, so weak runs flatter a collection."""
    means = scores.mean(axis=0)
    return scores[:, means >= np.quantile(means, share)]


def topic_covariance(
    scores: NDArray[np.float64], weights: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """How the runs' mean scores would vary over other choices of topics: runs by runs."""
    weights = np.ones(len(scores)) if weights is None else weights
    spread = np.atleast_2d(np.cov(scores, rowvar=False))
    return spread * np.sum(weights**2) / np.sum(weights) ** 2


def _mean_squares(scores: NDArray[np.float64]) -> _MeanSquares:
    topic_count, run_count = scores.shape
    # Taken from the first run's, equal runs' scores are exactly 0 and leave no rounding error.
    gaps = scores - scores[:, :1]
    gaps -= gaps.mean(axis=1, keepdims=True)
    run_means = gaps.mean(axis=0)
    return _MeanSquares(
        runs=float(topic_count * run_means.var(ddof=1)),
        topics=float(run_count * scores.mean(axis=1).var(ddof=1)),
        error=float(np.sum((gaps - run_means) ** 2) / ((topic_count - 1) * (run_count - 1))),
    )


def _signal_limits(
    squares: _MeanSquares, topic_count: int, run_count: int, quantile: float
) -> tuple[float, float]:
    """One end of the intervals for a single topic's signal to noise: in rankings, in scores."""
    runs, topics, error = squares
    freedom = run_count - 1
    f_exact = chdtri(freedom, 1 - quantile) / freedom
    f_error = fdtri(freedom, freedom * (topic_count - 1), quantile)
    f_topics = fdtri(freedom, topic_count - 1, quantile)
    if runs <= error * f_error:
        return 0.0, 0.0
    signal = runs**2 - f_exact * runs * error + (f_exact - f_error) * f_error * error**2
    noise = freedom * f_exact * runs * error + f_topics * runs * topics
    return (
        _ratio(runs - error * f_error, error * f_error * topic_count),
        _ratio(run_count * signal, topic_count * noise),
    )


def _ratio(signal: float, noise: float) -> float:
    if signal <= 0:
        return 0.0
    return float(signal / noise) if noise else math.inf


def _stability(signal_to_noise: float, topic_count: int) -> float:
    return 1 - 1 / (1 + topic_count * signal_to_noise)
