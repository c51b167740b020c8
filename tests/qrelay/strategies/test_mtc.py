import pytest

from qrelay.data.topic_state import TopicState
from qrelay.strategies import STRATEGIES
from qrelay.strategies.mtc import weigh_documents
from tests.support.sampling import judge_topic, pool_of

BLANK = TopicState.blank("1", pool_of("abcd", "caeb", "ebad"), target=5)


def test_weights_with_nothing_judged():
    if_relevant, if_not_relevant = weigh_documents(BLANK)

    assert if_relevant == pytest.approx([0.6667, 0.25, 1, 0.25, 1], abs=1e-4)
    assert if_not_relevant == pytest.approx([0.8333, 0.5833, 2.0833, 1, 2.0833], abs=1e-4)


def test_weights_and_pick_after_two_judgments():
    topic = BLANK.with_answer(0, 1).with_answer(3, 0)
    (if_relevant, if_not_relevant), left = weigh_documents(topic), [1, 2, 4]

    assert if_relevant[left] == pytest.approx([0.5, 1.5, 1.3333], abs=1e-4)
    assert if_not_relevant[left] == pytest.approx([0.3333, 2.0833, 1.8333], abs=1e-4)
    assert STRATEGIES["mtc"].pick(topic, {}, seed=0, count=9) == [2, 4, 1]


@pytest.mark.parametrize("lists", [["dbca"], ["dbca", "dbca"]])
def test_runs_that_cannot_be_told_apart_are_judged_from_the_top(lists):
    topic = judge_topic(TopicState.blank("1", pool_of(*lists), target=3), "mtc", [1, 0, 1, 0])

    assert topic.asked == (3, 1, 2)
