"""Minimal test collections (Carterette, Allan and Sitaraman, 2006), among many runs."""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.measures.average_precision import expect_numerator
from qrelay.strategies.depth import reciprocal_ranks
from qrelay.strategies.strategy import Strategy, StrategyState

# Where runs agree, as a single run does with itself, the highest documents come first.
TIE_BREAK = 1e-4


class MinimalTestCollection(Strategy):
    summary = "Asks for the document that could most change the difference between two runs."
    estimators = ("model",)
    reacts = True

    def pick(
        self, topic: TopicState, lessons: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        return Stakes(topic).best(count) if topic.remaining else []


class Stakes:
    """What each document could do to the numerator of each run's AP.

    `gain` is the certain rise if it is relevant; `loss` is the fall in the most that the run
    could reach if it is not. Both are runs by documents.
    """

    def __init__(self, topic: TopicState) -> None:
        self._reciprocals = reciprocal_ranks(topic.pool)
        self._tie_break = TIE_BREAK * self._reciprocals.mean(axis=0)
        self._askable = topic.unjudged
        self.gain = _sum_pairs(topic.pool.ranks, topic.relevant)
        self.loss = _sum_pairs(topic.pool.ranks, topic.relevant | topic.unjudged)
        self._gain_range, self._loss_range = np.ptp(self.gain, axis=0), np.ptp(self.loss, axis=0)

    def best(self, count: int = 1) -> list[int]:
        """The unjudged documents on which some two runs differ most."""
        if not self._askable.any():
            return []
        weights = np.maximum(self._gain_range, self._loss_range) + self._tie_break
        weights[~self._askable] = -1
        order = np.argsort(-weights, kind="stable")[:count] if count > 1 else [weights.argmax()]
        return [int(document) for document in order if self._askable[document]]

    def copy(self) -> Self:
        """One that records answers of its own."""
        other = copy(self)
        other.gain, other.loss = self.gain.copy(), self.loss.copy()
        other._askable = self._askable.copy()
        return other

    def record(self, document: int, *, relevant: bool) -> None:
        self._askable[document] = False
        pairs = np.minimum(self._reciprocals, self._reciprocals[:, document, None])
        if relevant:
            self.gain += pairs
            self._gain_range = np.ptp(self.gain, axis=0)
        else:
            self.loss -= pairs
            self._loss_range = np.ptp(self.loss, axis=0)


def _sum_pairs(ranks: NDArray[np.uint16], counted: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Compute what each document adds to AP's numerator if those counted are relevant."""
    return expect_numerator(ranks, counted).gradient.astype(np.float32)
