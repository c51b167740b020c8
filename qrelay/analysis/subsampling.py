"""Kendall's tau as a function of the number of topics, estimated by subsampling topics."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.analysis.correlation import kendall_tau

DRAWS = 100
POINTS = 10


class TauPoint(NamedTuple):
    """The mean tau of rankings that are based on subsamples of one size."""

    topics: int
    # Tau with a disjoint half of the topics. That half has its own sampling error, so this
    # underestimates tau with the true ranking. None for subsamples larger than half.
    held_out: float | None
    # The 5th and 95th percentiles of `held_out` over the draws.
    low: float | None
    high: float | None
    # Tau with all topics, as papers plot it. They include the subsample, so this overestimates:
    # it reaches 1 however unreliable the topics are.
    against_all: float


def tau_by_topic_count(
    scores: NDArray[np.float64], rng: np.random.Generator, among: NDArray[np.bool_] | None = None
) -> list[TauPoint]:
    """Estimate tau at a range of subsample sizes. `scores` has shape (topics, runs).

    The mask `among` limits the subsamples to one category of topics. The reference ranking still
    uses topics of every category, so that categories can be compared.
    """
    eligible = np.ones(len(scores), bool) if among is None else among
    max_count, half = int(eligible.sum()), len(scores) // 2
    if not max_count or not half or scores.shape[1] < 2:
        return []
    counts = {
        *np.geomspace(1, max_count, POINTS).round().astype(int).tolist(),
        min(half, max_count),
    }
    return [_estimate_point(scores, eligible, count, rng) for count in sorted(counts)]


def _estimate_point(
    scores: NDArray[np.float64], eligible: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> TauPoint:
    drawn = _draw(np.broadcast_to(eligible, (DRAWS, len(scores))), count, rng)
    totals = _sum_scores(drawn, scores)
    against_all = float(kendall_tau(_sum_scores(np.ones(len(scores), bool), scores), totals).mean())
    if count > len(scores) // 2:
        return TauPoint(count, None, None, None, against_all)
    taus = kendall_tau(_sum_scores(_draw(~drawn, len(scores) // 2, rng), scores), totals)
    low, high = np.quantile(taus, [0.05, 0.95]).tolist()
    return TauPoint(count, float(taus.mean()), low, high, against_all)


def _draw(allowed: NDArray[np.bool_], count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Choose `count` of the allowed columns at random in each row, and return them as a mask."""
    keys = np.where(allowed, rng.random(allowed.shape), np.inf)
    return keys <= np.partition(keys, count - 1, axis=1)[:, [count - 1]]


def _sum_scores(chosen: NDArray[np.bool_], scores: NDArray[np.float64]) -> NDArray[np.float64]:
    # A matrix product sums each column in its own order; rounding keeps equal runs tied.
    return (chosen @ scores).round(9)
