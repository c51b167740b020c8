"""How well fewer topics rank the runs, found by drawing them from the topics at hand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.analysis.correlation import kendall_tau

DRAWS = 100
POINTS = 10


class TauPoint(NamedTuple):
    topics: int
    # Against half of all topics, none of them among those drawn. That half has luck of its own,
    # so this understates how near the true ranking is. None past half, where no half is left.
    held_out: float | None
    # Nine draws in ten fall between these.
    low: float | None
    high: float | None
    # Against all topics, as papers plot it. They include those drawn, so it overstates: it ends
    # at 1 however unreliable the topics are.
    against_all: float


def tau_by_topic_count(
    scores: NDArray[np.float64], rng: np.random.Generator, among: NDArray[np.bool_] | None = None
) -> list[TauPoint]:
    """`scores` is topics by runs. With `among`, a category, only its topics are drawn.

    They are still compared with topics of every kind, so that categories can be compared.
    """
    eligible = np.ones(len(scores), bool) if among is None else among
    most, half = int(eligible.sum()), len(scores) // 2
    if not most or not half or scores.shape[1] < 2:
        return []
    counts = {*np.geomspace(1, most, POINTS).round().astype(int).tolist(), min(half, most)}
    return [_tau_point(scores, eligible, count, rng) for count in sorted(counts)]


def _tau_point(
    scores: NDArray[np.float64], eligible: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> TauPoint:
    drawn = _draw(np.broadcast_to(eligible, (DRAWS, len(scores))), count, rng)
    totals = _totals(drawn, scores)
    against_all = float(kendall_tau(_totals(np.ones(len(scores), bool), scores), totals).mean())
    if count > len(scores) // 2:
        return TauPoint(count, None, None, None, against_all)
    taus = kendall_tau(_totals(_draw(~drawn, len(scores) // 2, rng), scores), totals)
    low, high = np.quantile(taus, [0.05, 0.95]).tolist()
    return TauPoint(count, float(taus.mean()), low, high, against_all)


def _draw(allowed: NDArray[np.bool_], count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """In each row, `count` of the allowed places at random."""
    keys = np.where(allowed, rng.random(allowed.shape), np.inf)
    return keys <= np.partition(keys, count - 1, axis=1)[:, [count - 1]]


def _totals(chosen: NDArray[np.bool_], scores: NDArray[np.float64]) -> NDArray[np.float64]:
    # A matrix product sums each column in its own order; rounding keeps equal runs tied.
    return (chosen @ scores).round(9)
