"""The interface between a document selection strategy and the worker or the simulator."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.sampling.sample import Sample

# What a strategy has learnt from the whole campaign. Named arrays, so that it can be stored.
StrategyState = dict[str, NDArray[Any]]


class Strategy(ABC):
    """A method of selecting documents to judge.

    It is deterministic: the same topic state, strategy state and seed give the same picks.
    """

    summary: str
    # The estimators that fit its judgments, best first.
    estimators: tuple[str, ...]
    # Whether the next pick depends on the last answer.
    is_sequential: bool = False

    def draw(self, pool: Pool, target: int, rng: np.random.Generator) -> Sample | None:
        """Draw the sample that is stored with a topic, if the strategy uses one."""
        return None

    def record_picks(self, topic: TopicState) -> TopicState:
        """Add to the topic's sample any picks that its inclusion probabilities depend on.

        It is called before each plan and after the last answer, and the sample is then stored.
        """
        return topic

    def learn(self, topics: Sequence[TopicState], measure: str = "AP") -> StrategyState:
        """Compute the state that aims the picks at a measure. It is renewed when it is stale."""
        return {}

    @abstractmethod
    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        """Pick up to `count` unjudged documents, next first; none once the topic is finished.

        The first does not depend on `count`. The rest are what to ask for if nobody calls again.
        """
