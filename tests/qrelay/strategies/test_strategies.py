from collections import Counter

import numpy as np
import pytest

from qrelay.data.topic_state import TopicState
from qrelay.sampling.seeds import topic_rng
from qrelay.sampling.targets import assign_targets
from qrelay.strategies import STRATEGIES
from qrelay.strategies.schedule import state_is_stale
from tests.support.sampling import invent_topic, judge_topic, open_topic, pool_of

TRUTH = invent_topic(4)
NAMES = ["statap", "mtc", "million-query", "depth"]
TARGETS = [8, 16, 32, 64, 128]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("target", [1, 2, 9, 30])
def test_target_is_met_exactly_though_some_documents_cannot_be_judged(name, target):
    grades = np.where(np.arange(len(TRUTH.pool)) % 5 == 0, None, TRUTH.grades)

    topic = judge_topic(open_topic(TRUTH, name, target), name, grades)

    assert topic.judged.sum() == target
    assert len(set(topic.asked)) == len(topic.asked)


@pytest.mark.parametrize("name", NAMES)
def test_first_pick_does_not_depend_on_how_many_are_wanted(name):
    for step in range(8):
        topic = judge_topic(open_topic(TRUTH, name, 8), name, TRUTH.grades, stop_after=step)
        many = STRATEGIES[name].pick(topic, {}, seed=0, count=20)

        assert many[:1] == STRATEGIES[name].pick(topic, {}, seed=0)
        assert topic.unjudged[many].all()
        assert len(set(many)) == 20


@pytest.mark.parametrize("name", NAMES)
def test_empty_pool_has_no_picks(name):
    empty = TopicState.blank("1", pool_of("", ""))

    assert STRATEGIES[name].pick(open_topic(empty, name, 8), {}, seed=0) == []


def test_depth_goes_rank_by_rank():
    topic = TopicState.blank("1", pool_of("abcd", "ebfg"), target=4)

    assert judge_topic(topic, "depth", [0] * 7).asked == (0, 4, 1, 2)


def test_targets_get_about_the_same_number_of_judgments():
    dealt = Counter(assign_targets(784, TARGETS, np.random.default_rng(0)))

    totals = [target * dealt[target] for target in TARGETS]
    assert dealt.total() == 784
    assert max(totals) - min(totals) <= 128


def test_every_target_is_used_if_there_are_topics_enough():
    assert sorted(assign_targets(5, TARGETS, np.random.default_rng(0))) == TARGETS


def test_each_category_gets_its_share_of_each_target():
    categories = ["short", "long", "gov", "other"] * 100

    dealt = Counter(
        zip(
            assign_targets(400, TARGETS, np.random.default_rng(0), categories),
            categories,
            strict=True,
        )
    )

    for target in TARGETS:
        assert np.ptp([dealt[target, category] for category in set(categories)]) <= 2


def test_each_seed_topic_and_step_has_a_stream_of_its_own():
    keys = [(1, "1", 0), (1, "1", 0), (2, "1", 0), (1, "2", 0), (1, "1", 1)]

    assert len({topic_rng(*key).random() for key in keys}) == 4


@pytest.mark.parametrize(
    ("then", "now", "stale"), [(0, 3, False), (0, 40, True), (1000, 1040, False), (1000, 500, True)]
)
def test_strategy_state_lasts_longer_as_the_campaign_grows(then, now, stale):
    assert state_is_stale(then, now) == stale
