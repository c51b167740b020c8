"""statAP's stratified sample (Aslam and Pavlu, 2007)."""

from collections.abc import Iterable
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool, rank_weights
from qrelay.data.samples import Sample
from qrelay.data.topic_state import TopicState
from qrelay.strategies.depth import order_by_depth
from qrelay.strategies.strategy import Strategy, StrategyState

# Enough spare draws for most of the pool's weight to be imported or impossible to judge.
DRAWS_PER_JUDGMENT = 6


class StatAP(Strategy):
    summary = "A random sample that favours high ranks. Its estimates rest on no model."
    estimators = ("statap", "model")

    def draw(self, pool: Pool, target: int, rng: np.random.Generator) -> Sample:
        return draw_sample(pool, target, rng)

    def pick(
        self, topic: TopicState, lessons: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        return first_distinct(unasked_draws(topic), count) if topic.remaining else []


def draw_sample(pool: Pool, target: int, rng: np.random.Generator) -> Sample:
    """Draw buckets with replacement, by their weight, and documents from them without."""
    size = min(target, len(pool))
    frame = (len(pool.ranks), len(pool))
    if not size:
        return Sample(np.zeros(0, np.intp), np.zeros(0), 0, 0, frame)
    buckets, weights = cut_buckets(pool, size)
    drawn = rng.choice(len(buckets), min(DRAWS_PER_JUDGMENT * size, len(pool)), p=weights)
    # Only spare draws can use a bucket up. They then repeat it, at no cost.
    shuffled = {bucket: cycle(rng.permutation(buckets[bucket])) for bucket in np.unique(drawn)}
    documents = np.array([next(shuffled[bucket]) for bucket in drawn], np.intp)
    chances = weights / [len(bucket) for bucket in buckets]
    return Sample(documents, chances[drawn], size, 0, frame)


def cut_buckets(pool: Pool, size: int) -> tuple[list[NDArray[np.intp]], NDArray[np.float64]]:
    """Buckets of `size` documents of like prior, and their weights. The last takes the rest."""
    prior = ap_prior(pool)
    order = np.argsort(-prior, kind="stable")
    starts = np.arange(0, len(pool) - size + 1, size)
    return np.split(order, starts[1:]), np.add.reduceat(prior[order], starts)


def ap_prior(pool: Pool) -> NDArray[np.float64]:
    """Each document's share of the runs' rank weights. None is 0, so that any can be drawn."""
    weights = np.concatenate([[0], rank_weights(pool.depth), [0]])
    prior = weights[np.minimum(pool.ranks, pool.depth + 1)].sum(axis=0)
    prior = np.maximum(prior, weights[pool.depth])
    return prior / prior.sum()


def unasked_draws(topic: TopicState) -> Iterable[int]:
    """In draw order. Should the draws run out, the rest of the pool follows."""
    if topic.sample is not None:
        yield from topic.sample.documents[topic.unjudged[topic.sample.documents]].tolist()
    yield from order_by_depth(topic)


def first_distinct(documents: Iterable[int], count: int) -> list[int]:
    chosen: dict[int, None] = {}
    for document in documents:
        chosen[document] = None
        if len(chosen) == count:
            break
    return list(chosen)
