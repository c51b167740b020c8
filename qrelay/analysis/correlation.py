"""Rank correlation between two rankings of the runs."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def kendall_tau(estimate: ArrayLike, truth: ArrayLike) -> NDArray[np.float64]:
    """Compute Kendall's tau-b along the last axis, broadcasting the other axes.

    The result is 0 if either ranking is all ties.
    """
    estimated, true = _compare_pairs(estimate), _compare_pairs(truth)
    untied = np.count_nonzero(estimated, axis=-1) * np.count_nonzero(true, axis=-1)
    return (estimated * true).sum(axis=-1) / np.sqrt(np.maximum(untied, 1))


def tau_ap(estimate: ArrayLike, truth: ArrayLike) -> float:
    """Compute the AP correlation, a top-weighted tau (Yilmaz, Aslam and Robertson, 2008).

    Tied estimates are averaged over their permutations (Urbano and Marrero, 2017). Pairs that are
    tied in `truth` are neither concordant nor discordant.
    """
    scores, true = np.asarray(estimate), np.asarray(truth)
    return _weigh_concordance(scores, true) / (_weigh_concordance(true, true) or 1)


def _weigh_concordance(scores: NDArray[np.float64], true: NDArray[np.float64]) -> float:
    above = scores > scores[:, None]
    concordance = (above * np.sign(true - true[:, None])).sum(axis=1)
    first, tied = above.sum(axis=1), (scores == scores[:, None]).sum(axis=1)
    # Average the weight over the positions of a run's tied group; position i has weight 1/i.
    harmonic = np.concatenate([[0, 0], np.cumsum(1 / np.arange(1, len(scores)))])
    weights = (harmonic[first + tied] - harmonic[first]) / tied
    return float(concordance @ weights)


def _compare_pairs(scores: ArrayLike) -> NDArray[np.int8]:
    values = np.asarray(scores)
    first, second = np.triu_indices(values.shape[-1], 1)
    return np.sign(values[..., first] - values[..., second]).astype(np.int8)
