"""statAP (Aslam and Pavlu, 2007): judging a stratified random sample in draw order."""

from collections.abc import Iterable

import numpy as np

from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.sampling.draw import draw_sample
from qrelay.sampling.inclusion import attribute_judgments
from qrelay.sampling.owed import list_missing_draws
from qrelay.sampling.sample import Sample
from qrelay.strategies.depth import order_by_depth
from qrelay.strategies.strategy import Strategy, StrategyState


class StatAP(Strategy):
    """Serves the documents of the topic's sample."""

    summary = "A random sample that favours high ranks. Its estimates rest on no model."
    estimators = ("statap", "model")

    def draw(self, pool: Pool, target: int, rng: np.random.Generator) -> Sample:
        return draw_sample(pool, target, rng)

    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        return take_distinct(unjudged_draws(topic), count) if topic.remaining else []


def unjudged_draws(topic: TopicState) -> Iterable[int]:
    """Yield the unjudged documents in draw order, and then those of the rest of the pool."""
    if (sample := topic.sample) is not None:
        if sample.extension.size:
            yield from list_missing_draws(topic, sample, attribute_judgments(topic, sample))
        unjudged, documents = topic.unjudged, sample.extension.documents or sample.documents
        yield from (document for document in documents if unjudged[document])
    yield from order_by_depth(topic)


def take_distinct(documents: Iterable[int], count: int) -> list[int]:
    chosen: dict[int, None] = {}
    for document in documents:
        chosen[document] = None
        if len(chosen) == count:
            break
    return list(chosen)
