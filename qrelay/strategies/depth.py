"""Depth pooling: judging the pool from the top ranks down."""

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.strategies.strategy import Strategy, StrategyState


class Depth(Strategy):
    """Picks documents in order of their best rank."""

    summary = "A plain pool: every run's first document, then every run's second, and so on."
    estimators = ("model", "judged")

    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        return order_by_depth(topic)[:count] if topic.remaining else []


def order_by_depth(topic: TopicState) -> list[int]:
    """Order the unjudged documents by their best rank, and then by total reciprocal rank."""
    reciprocals = reciprocal_ranks(topic.pool)
    order = np.lexsort((-reciprocals.sum(axis=0), -reciprocals.max(axis=0)))
    return order[topic.unjudged[order]].tolist()


def reciprocal_ranks(pool: Pool) -> NDArray[np.float32]:
    """Compute 1 / rank, as runs by documents, with 0 where a run lacks the document."""
    return np.divide(pool.ranks > 0, np.maximum(pool.ranks, 1), dtype=np.float32)
