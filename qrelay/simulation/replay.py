"""A simulated campaign, in which one assessor judges each topic in turn."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState
from qrelay.sampling.seeds import topic_rng
from qrelay.simulation.track import Track, pooled_by
from qrelay.strategies.plans import TREE_DEPTH
from qrelay.strategies.schedule import state_is_stale
from qrelay.strategies.strategy import Strategy


def replay(
    track: Track,
    strategy: Strategy,
    budget: int,
    *,
    measure: str = "AP",
    seed: int = 0,
    on_topic: Callable[[], object] = lambda: None,
) -> list[TopicState]:
    """Judge `budget` documents per topic, and return the topics' states in the order of judging."""
    truths = [track.topics[i] for i in np.random.default_rng(seed).permutation(len(track.topics))]
    pooling = len(track.run_names) - track.held_out
    blanks = [_open_topic(truth, pooling, strategy, budget, seed) for truth in truths]
    campaign = Replay(strategy, blanks, seed, measure)
    for index, truth in enumerate(truths):
        for document in campaign.serve(index):
            campaign.answer(index, document, int(truth.grades[document]))
        on_topic()
    return list(map(_add_late_runs, campaign.topics, truths))


class Replay:
    """The worker of a simulated campaign. It knows only the grades that it is given."""

    def __init__(
        self, strategy: Strategy, topics: list[TopicState], seed: int, measure: str = "AP"
    ) -> None:
        self.strategy, self.topics, self.seed, self.measure = strategy, topics, seed, measure
        self.judged = 0
        self._learn()

    def serve(self, index: int) -> Iterator[int]:
        """Yield the topic's documents in turn. Each must be answered before the next is taken."""
        if not self.strategy.is_sequential:
            topic = self.topics[index]
            yield from self.strategy.pick(
                topic, self.strategy_state, seed=self.seed, count=topic.target
            )
            return
        # A plan is made some picks ahead, so news takes that long to reach the desk.
        known = deque([(self.topics[index], self.strategy_state)], maxlen=TREE_DEPTH)
        while (topic := self.topics[index]).remaining and topic.unjudged.any():
            planned, strategy_state = known[0]
            yield self.strategy.pick(
                _follow_branches(planned, topic), strategy_state, seed=self.seed
            )[0]
            known.append((self.topics[index], self.strategy_state))

    def answer(self, index: int, document: int, grade: int | None) -> None:
        answered = self.topics[index].with_answer(document, grade)
        self.topics[index] = self.strategy.record_picks(answered)
        self.judged += 1
        if state_is_stale(self.judged_at_update, self.judged):
            self._learn()

    def _learn(self) -> None:
        self.strategy_state = self.strategy.learn(
            [topic for topic in self.topics if len(topic.pool)], self.measure
        )
        self.judged_at_update = self.judged


def _follow_branches(planned: TopicState, topic: TopicState) -> TopicState:
    """Give the answers since a plan was made as the plan foresaw them: relevant or not."""
    is_new = topic.grades != planned.grades
    foreseen = np.where(is_new, topic.relevant * topic.min_grade, topic.grades)
    return replace(topic, grades=foreseen.astype(np.int16))


def _open_topic(
    truth: TopicState, runs: int, strategy: Strategy, target: int, seed: int
) -> TopicState:
    """Make a topic's state before any judgment, and without the runs that are held out."""
    ranks, depth, labels = truth.pool.ranks[:runs], truth.pool.depth, truth.machine_labels
    size = int(pooled_by(ranks, depth).sum())
    pool = Pool(truth.pool.documents[:size], np.ascontiguousarray(ranks[:, :size]), depth)
    return replace(
        TopicState.blank(truth.topic, pool, min_grade=truth.min_grade, target=target),
        sample=strategy.draw(pool, target, topic_rng(seed, truth.topic)),
        machine_labels=None if labels is None else labels[:size],
    )


def _add_late_runs(topic: TopicState, truth: TopicState) -> TopicState:
    grades = np.pad(topic.grades, (0, len(truth.pool) - len(topic.pool)), constant_values=UNJUDGED)
    return replace(topic, pool=truth.pool, grades=grades, machine_labels=truth.machine_labels)
