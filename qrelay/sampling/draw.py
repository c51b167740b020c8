"""Drawing statAP's stratified sample (Aslam and Pavlu, 2007)."""

from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool, rank_weights
from qrelay.sampling.sample import Sample

# Enough spare draws for most of the pool's weight to be imported or impossible to judge.
DRAWS_PER_JUDGMENT = 6


def draw_sample(pool: Pool, target: int, rng: np.random.Generator) -> Sample:
    """Draw buckets with replacement, by their weight, and documents from them without."""
    size = min(target, len(pool))
    if not size:
        return Sample((), (), 0, len(pool.ranks), len(pool))
    buckets, weights = cut_buckets(pool, size)
    drawn = rng.choice(len(buckets), min(DRAWS_PER_JUDGMENT * size, len(pool)), p=weights)
    # Only spare draws can use a bucket up. They then repeat it, at no cost.
    shuffled = {bucket: cycle(rng.permutation(buckets[bucket])) for bucket in np.unique(drawn)}
    documents = tuple(int(next(shuffled[bucket])) for bucket in drawn)
    probabilities = weights / [len(bucket) for bucket in buckets]
    return Sample(documents, tuple(probabilities[drawn].tolist()), size, len(pool.ranks), len(pool))


def cut_buckets(pool: Pool, size: int) -> tuple[list[NDArray[np.intp]], NDArray[np.float64]]:
    """Cut the pool by prior into buckets of `size`, with their weights. The last takes the rest."""
    prior = ap_prior(pool)
    order = np.argsort(-prior, kind="stable")
    starts = np.arange(0, len(pool) - size + 1, size)
    return np.split(order, starts[1:]), np.add.reduceat(prior[order], starts)


def ap_prior(pool: Pool) -> NDArray[np.float64]:
    """Compute each document's share of the runs' rank weights, which is never 0."""
    weights = np.concatenate([[0], rank_weights(pool.depth), [0]])
    prior = weights[np.minimum(pool.ranks, pool.depth + 1)].sum(axis=0)
    prior = np.maximum(prior, weights[pool.depth])
    return prior / prior.sum()
