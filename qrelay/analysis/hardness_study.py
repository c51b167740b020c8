"""Correlate predicted hardness with actual scores, for different numbers of runs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.analysis.hardness import divergence_among
from qrelay.data.pools import Pool

GROUP_SIZES = (2, 5, 10, 20)
DRAWS = 10


class Correlation(NamedTuple):
    """Pearson's rho and Kendall's tau between predicted hardness and low scores.

    Both are None if either variable is constant.
    """

    runs: int
    # How each topic's scores were summarised: "mean", "median" or "median run".
    against: str
    rho: float | None
    tau: float | None


class HardnessStudy(NamedTuple):
    """Predicted hardness and mean score per topic, and the correlations between them."""

    hardness: NDArray[np.float64]
    mean_score: NDArray[np.float64]
    correlations: list[Correlation]


def study_hardness(
    pools: Iterable[Pool], scores: NDArray[np.float64], rng: np.random.Generator
) -> HardnessStudy:
    """Measure how well hardness predicts low scores.

    `scores` has shape (topics, runs), and `pools` gives the same topics in the same order. A
    correlation for a subset of the runs is the mean over random groups of that size.
    """
    groups = _draw_groups(scores.shape[1], rng)
    hardness = np.array([divergence_among(pool, groups) for pool in pools]).T
    sizes = groups.sum(axis=1)
    correlations = [
        Correlation(size, against, *_correlate(hardness[sizes == size], -summary))
        for size in np.unique(sizes).tolist()
        for against, summary in _summarise(scores).items()
    ]
    return HardnessStudy(hardness[-1], scores.mean(axis=1), correlations)


def _draw_groups(run_count: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Draw random groups as a mask of shape (groups, runs). The last group has all runs."""
    sizes = [size for size in GROUP_SIZES if size < run_count] * DRAWS
    return np.array([rng.permutation(run_count) < size for size in [*sizes, run_count]])


def _summarise(scores: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
    median_run = np.argsort(scores.mean(axis=0), kind="stable")[scores.shape[1] // 2]
    return {
        "mean": scores.mean(axis=1),
        "median": np.median(scores, axis=1),
        "median run": scores[:, median_run],
    }


def _correlate(
    predictions: NDArray[np.float64], difficulty: NDArray[np.float64]
) -> tuple[float | None, float | None]:
    # At the top, this import would add half a second to the start of every process of the site.
    from scipy.stats import kendalltau

    predictions = predictions[np.ptp(predictions, axis=1) > 0]
    if not len(predictions) or not np.ptp(difficulty):
        return None, None
    rho = np.corrcoef(difficulty, predictions)[0, 1:]
    tau = [kendalltau(difficulty, prediction).statistic for prediction in predictions]
    return float(rho.mean()), float(np.mean(tau))
