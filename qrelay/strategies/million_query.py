"""MTC and statAP in turn on every topic, as in the Million Query track of 2008."""

import numpy as np

from qrelay.data.pools import Pool
from qrelay.data.samples import Sample
from qrelay.data.topic_state import TopicState
from qrelay.strategies.provenance import trace_judgments
from qrelay.strategies.statap import draw_sample, first_distinct, unasked_draws
from qrelay.strategies.strategy import Strategy, StrategyState


class MillionQuery(Strategy):
    summary = "MTC and statAP in turn, so that each can check the other, as in TREC 2008."
    estimators = ("statap", "model")
    reacts = True

    def draw(self, pool: Pool, target: int, rng: np.random.Generator) -> Sample:
        sample = draw_sample(pool, target, rng)
        greedy = sample.size // 2
        return sample._replace(size=sample.size - greedy, greedy=greedy)

    def pick(
        self, topic: TopicState, lessons: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        """Whichever is behind goes next. A document that both choose counts as MTC's."""
        if not topic.remaining or topic.sample is None:
            return []
        provenance = trace_judgments(topic, topic.sample, lookahead=count)
        done = len(provenance.greedy)
        greedy = [document for document in provenance.next_greedy if topic.unjudged[document]]
        turns = list(enumerate(greedy[: topic.sample.greedy - done], done))
        draws = first_distinct(unasked_draws(topic), count)
        turns += enumerate(draws, provenance.paid)
        turns.sort(key=lambda turn: turn[0])
        return first_distinct((document for _, document in turns), count)
