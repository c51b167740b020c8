import numpy as np
import pytest

from qrelay.data.topic_state import TopicState
from qrelay.strategies import STRATEGIES
from qrelay.strategies.mtc import Stakes
from tests.support.sampling import invent_topic, judge_topic, pool_of

BLANK = TopicState.blank("1", pool_of("abcd", "caeb", "ebad"), target=5)


def test_ranges_with_nothing_judged():
    stakes = Stakes(BLANK)

    assert np.ptp(stakes.gain, axis=0) == pytest.approx([0.6667, 0.25, 1, 0.25, 1], abs=1e-4)
    assert np.ptp(stakes.loss, axis=0) == pytest.approx(
        [0.8333, 0.5833, 2.0833, 1, 2.0833], abs=1e-4
    )


def test_ranges_and_pick_after_two_judgments():
    topic = BLANK.with_answer(0, 1).with_answer(3, 0)
    stakes, left = Stakes(topic), [1, 2, 4]

    assert np.ptp(stakes.gain, axis=0)[left] == pytest.approx([0.5, 1.5, 1.3333], abs=1e-4)
    assert np.ptp(stakes.loss, axis=0)[left] == pytest.approx([0.3333, 2.0833, 1.8333], abs=1e-4)
    assert STRATEGIES["mtc"].pick(topic, {}, seed=0, count=9) == [2, 4, 1]


def test_recording_judgments_one_by_one_equals_starting_from_them():
    truth = invent_topic(2)
    topic = TopicState.blank("1", truth.pool)
    stakes = Stakes(topic)

    for document in range(12):
        topic = topic.with_answer(document, truth.grades[document])
        stakes.record(document, relevant=truth.relevant[document])

    assert stakes.gain[:, 12:] == pytest.approx(Stakes(topic).gain[:, 12:], abs=1e-5)
    assert stakes.loss[:, 12:] == pytest.approx(Stakes(topic).loss[:, 12:], abs=1e-5)


@pytest.mark.parametrize("lists", [["dbca"], ["dbca", "dbca"]])
def test_runs_that_cannot_be_told_apart_are_judged_from_the_top(lists):
    topic = judge_topic(TopicState.blank("1", pool_of(*lists), target=3), "mtc", [1, 0, 1, 0])

    assert topic.asked == (3, 1, 2)
