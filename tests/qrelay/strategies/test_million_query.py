from collections import Counter
from dataclasses import replace

import pytest

from qrelay.data.qrels import SelectionMethod
from qrelay.estimators.statap import prels_of
from qrelay.strategies.greedy_replay import replay_greedy
from tests.support.sampling import invent_topic, judge_topic, open_topic

TRUTH = invent_topic(3)


def judged(seed, target=16, stop_after=None):
    topic = open_topic(TRUTH, "million-query", target, seed)
    return judge_topic(topic, "million-query", TRUTH.grades, stop_after)


def test_the_two_methods_take_turns():
    topic = judged(seed=0, stop_after=4)
    greedy = judge_topic(open_topic(TRUTH, "mtc", 2), "mtc", TRUTH.grades).asked

    assert topic.asked[0::2] == greedy
    assert list(topic.asked[1::2]) == [d for d in topic.sample.documents if d not in greedy][:2]


@pytest.mark.parametrize("seed", range(5))
def test_mtc_picks_the_same_documents_whatever_the_sample(seed):
    alone = judge_topic(open_topic(TRUTH, "mtc", 8), "mtc", TRUTH.grades)

    certain = [
        prel
        for prel in prels_of(judged(seed))
        if prel.method in (SelectionMethod.MTC, SelectionMethod.BOTH)
    ]

    assert {prel.document for prel in certain} == {TRUTH.pool.documents[d] for d in alone.asked}
    assert {prel.pi for prel in certain} == {1}


def test_document_chosen_by_both_is_judged_once_and_the_target_is_still_met():
    topics = [judged(seed) for seed in range(10)]

    methods = Counter(prel.method for topic in topics for prel in prels_of(topic))

    assert {len(set(topic.asked)) for topic in topics} == {16}
    assert (
        methods[SelectionMethod.STATAP]
        == methods[SelectionMethod.MTC] + methods[SelectionMethod.BOTH]
        == 80
    )
    assert methods[SelectionMethod.BOTH] > 0


def test_changing_a_grade_afterwards_drops_no_judgment():
    topic = judged(seed=1)
    grades = topic.grades.copy()
    grades[topic.asked[0]] = not grades[topic.asked[0]]

    assert len(prels_of(replace(topic, grades=grades))) == 16


def test_picks_do_not_depend_on_what_was_replayed_before():
    topic = judged(seed=2, target=30, stop_after=20)
    grades = topic.grades.copy()
    grades[topic.asked[0]] = not grades[topic.asked[0]]

    for known in (topic, replace(topic, grades=grades), replace(topic, min_grade=2), topic):
        resumed = replay_greedy(known, known.sample, 5)
        # A topic that owes nothing is replayed from its start.
        assert resumed == replay_greedy(replace(known, target=0), known.sample, 5)
