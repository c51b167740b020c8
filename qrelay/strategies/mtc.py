"""Minimal test collections (Carterette, Allan and Sitaraman, 2006), for many runs."""

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.measures.average_precision import expect_numerator
from qrelay.strategies.depth import reciprocal_ranks
from qrelay.strategies.strategy import Strategy, StrategyState

# Where runs agree, as a single run does with itself, the top-ranked documents come first.
TIE_BREAK = 1e-4


class MinimalTestCollection(Strategy):
    """Greedily picks the document with the greatest MTC weight."""

    summary = "Asks for the document that could most change the difference between two runs."
    estimators = ("model",)
    is_sequential = True

    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        return order_by_weight(topic, count) if topic.remaining else []


def order_by_weight(topic: TopicState, count: int) -> list[int]:
    """List the `count` unjudged documents on which some two runs differ most."""
    unjudged = np.flatnonzero(topic.unjudged)
    if not len(unjudged):
        return []
    tie_break = TIE_BREAK * reciprocal_ranks(topic.pool).mean(axis=0)
    weights = np.maximum(*weigh_documents(topic)) + tie_break
    return unjudged[np.argsort(-weights[unjudged], kind="stable")[:count]].tolist()


def weigh_documents(topic: TopicState) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Compute each document's relevant weight and non-relevant weight.

    The first is the range, over the runs, of the rise in AP's numerator if the document is
    relevant. The second is the range of the fall in that numerator's upper bound if it is not.
    """

    def spread(relevant: NDArray[np.bool_]) -> NDArray[np.float32]:
        changes = expect_numerator(topic.pool.ranks, relevant).gradient
        return np.ptp(changes.astype(np.float32), axis=0)

    return spread(topic.relevant), spread(topic.relevant | topic.unjudged)
