"""MTC and statAP in turn on every topic, as in the Million Query track of 2008."""

from dataclasses import replace

import numpy as np

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState
from qrelay.sampling.draw import draw_sample
from qrelay.sampling.inclusion import attribute_judgments, find_judged_picks
from qrelay.sampling.sample import Sample
from qrelay.strategies.mtc import order_by_weight
from qrelay.strategies.statap import take_distinct, unjudged_draws
from qrelay.strategies.strategy import Strategy, StrategyState


class MillionQuery(Strategy):
    """Alternates MTC and statAP, with half of the target each."""

    summary = "MTC and statAP in turn, so that each can check the other, as in TREC 2008."
    estimators = ("statap", "model")
    is_sequential = True

    def draw(self, pool: Pool, target: int, rng: np.random.Generator) -> Sample:
        sample = draw_sample(pool, target, rng)
        mtc_size = sample.size // 2
        return replace(sample, size=sample.size - mtc_size, mtc_size=mtc_size)

    def record_picks(self, topic: TopicState) -> TopicState:
        """Append MTC's picks to the sample, up to and including the first that is unjudged.

        Once the topic is complete, the picks that the desk made with no worker are appended too.
        """
        if topic.sample is None:
            return topic
        # If the desk completed both shares with no worker, its picks stand as they are.
        sample, attribution = topic.sample, attribute_judgments(topic, topic.sample)
        if (len(attribution.mtc_judged), attribution.judged_draws) != (
            sample.mtc_size,
            sample.size,
        ):
            sample = _append_picks(topic, sample)
            attribution = attribute_judgments(topic, sample)
        if topic.judged[list(topic.asked)].sum() >= sample.size + sample.mtc_size:
            picks = dict.fromkeys([*sample.mtc_picks, *attribution.mtc_judged])
            sample = replace(sample, mtc_picks=tuple(picks))
        return replace(topic, sample=sample)

    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        """Pick for the method that is behind. A document that both choose counts as MTC's."""
        if not topic.remaining or topic.sample is None:
            return []
        sample = _append_picks(topic, topic.sample)
        attribution, unjudged = attribute_judgments(topic, sample), topic.unjudged
        done = len(attribution.mtc_judged)
        picks = [d for d in dict.fromkeys(sample.mtc_picks + sample.mtc_reserve) if unjudged[d]]
        turns = list(enumerate(picks[: sample.mtc_size - done], done))
        turns += enumerate(take_distinct(unjudged_draws(topic), count), attribution.judged_draws)
        turns.sort(key=lambda turn: turn[0])
        return take_distinct((document for _, document in turns), count)


def _append_picks(topic: TopicState, sample: Sample) -> Sample:
    while (
        not topic.unjudged[list(sample.mtc_picks)].any()
        and (remaining := sample.mtc_size - len(find_judged_picks(topic, sample)))
        and (best := _order_by_mtc(topic, sample, remaining))
    ):
        sample = replace(sample, mtc_picks=(*sample.mtc_picks, best[0]), mtc_reserve=tuple(best))
    return sample


def _order_by_mtc(topic: TopicState, sample: Sample, count: int) -> list[int]:
    """Run MTC on imported grades and those of its own picks, so that it ignores the sample."""
    size = sample.frame_documents
    hidden = topic.mark_duplicates(topic.asked) & ~topic.mark_duplicates(sample.mtc_picks)
    visible = TopicState(
        topic.topic,
        sample.cut_frame(topic.pool),
        np.where(hidden, UNJUDGED, topic.grades)[:size],
        topic.min_grade,
        unjudgeable=tuple(d for d in topic.unjudgeable if d < size and not hidden[d]),
    )
    return order_by_weight(visible, count)
