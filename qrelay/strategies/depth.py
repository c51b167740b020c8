"""A plain pool, judged from the top down."""

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.strategies.strategy import Strategy, StrategyState


class Depth(Strategy):
    summary = "A plain pool: every run's first document, then every run's second, and so on."
    estimators = ("model", "judged")

    def pick(
        self, topic: TopicState, lessons: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        return order_by_depth(topic)[:count] if topic.remaining else []


def order_by_depth(topic: TopicState) -> list[int]:
    """Askable documents by their best rank, and within it those that more runs favour first."""
    reciprocals = reciprocal_ranks(topic.pool)
    order = np.lexsort((-reciprocals.sum(axis=0), -reciprocals.max(axis=0)))
    return order[topic.unjudged[order]].tolist()


def reciprocal_ranks(pool: Pool) -> NDArray[np.float32]:
    """Runs by documents; 0 where a run lacks the document."""
    return np.divide(pool.ranks > 0, np.maximum(pool.ranks, 1), dtype=np.float32)
