"""How alike two rankings of the runs are."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def kendall_tau(estimate: ArrayLike, truth: ArrayLike) -> NDArray[np.float64]:
    """Kendall's tau-b along the last axis; other axes broadcast. 0 if either is all ties."""
    ours, theirs = _order_pairs(estimate), _order_pairs(truth)
    untied = np.count_nonzero(ours, axis=-1) * np.count_nonzero(theirs, axis=-1)
    return (ours * theirs).sum(axis=-1) / np.sqrt(np.maximum(untied, 1))


def tau_ap(estimate: ArrayLike, truth: ArrayLike) -> float:
    """Like tau, but mistakes near the top cost more (Yilmaz, Aslam and Robertson, 2008).

    Runs whose estimates tie are averaged over their orders (Urbano and Marrero, 2017). Pairs that
    truly tie count as neither right nor wrong.
    """
    scores, true = np.asarray(estimate), np.asarray(truth)
    return _agreement_from_the_top(scores, true) / (_agreement_from_the_top(true, true) or 1)


def _agreement_from_the_top(scores: NDArray[np.float64], true: NDArray[np.float64]) -> float:
    above = scores > scores[:, None]
    agreement = (above * np.sign(true - true[:, None])).sum(axis=1)
    first, tied = above.sum(axis=1), (scores == scores[:, None]).sum(axis=1)
    # Each run takes each place of its tied group in turn; place i has i runs above it.
    harmonic = np.concatenate([[0, 0], np.cumsum(1 / np.arange(1, len(scores)))])
    weights = (harmonic[first + tied] - harmonic[first]) / tied
    return float(agreement @ weights)


def _order_pairs(scores: ArrayLike) -> NDArray[np.int8]:
    values = np.asarray(scores)
    first, second = np.triu_indices(values.shape[-1], 1)
    return np.sign(values[..., first] - values[..., second]).astype(np.int8)
