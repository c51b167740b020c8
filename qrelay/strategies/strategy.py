"""What every way of picking documents offers to the worker and the simulator."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.samples import Sample
from qrelay.data.topic_state import TopicState

# What a strategy has learnt from the whole campaign. Plain arrays, so that it can be stored.
StrategyState = dict[str, NDArray[Any]]


class Strategy(ABC):
    """Holds no state: the same evidence, lessons and seed always give the same picks."""

    summary: str
    # The estimators that fit its judgments, best first.
    estimators: tuple[str, ...]
    # Whether the next pick depends on the last answer. Only relevant-or-not may matter.
    reacts: bool = False

    def draw(self, pool: Pool, target: int, rng: np.random.Generator) -> Sample | None:
        """The sample that a topic keeps for good, if the strategy uses one."""
        return None

    def learn(self, topics: Sequence[TopicState]) -> StrategyState:
        """Called before the first pick, and again now and then as judgments arrive."""
        return {}

    @abstractmethod
    def pick(
        self, topic: TopicState, lessons: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        """Up to `count` unjudged documents, next first; none once the topic is finished.

        The first does not depend on `count`. The rest are what to ask for if nobody calls again.
        """
