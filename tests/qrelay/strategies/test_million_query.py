from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.qrels import SelectionMethod
from qrelay.strategies import STRATEGIES
from qrelay.strategies.plans import make_plan
from tests.support.sampling import invent_topic, judge_topic, list_prels, open_topic

TRUTH = invent_topic(3)
STRATEGY = STRATEGIES["million-query"]


def judged(seed, target=16, stop_after=None):
    topic = open_topic(TRUTH, "million-query", target, seed)
    return judge_topic(topic, "million-query", TRUTH.grades, stop_after)


def test_the_two_methods_take_turns():
    topic = judged(seed=0, stop_after=4)
    by_mtc = judge_topic(open_topic(TRUTH, "mtc", 2), "mtc", TRUTH.grades).asked

    assert topic.asked[0::2] == by_mtc
    assert list(topic.asked[1::2]) == [d for d in topic.sample.documents if d not in by_mtc][:2]


@pytest.mark.parametrize("seed", range(5))
def test_mtc_picks_the_same_documents_whatever_the_sample(seed):
    alone = judge_topic(open_topic(TRUTH, "mtc", 8), "mtc", TRUTH.grades)

    certain = [
        prel
        for prel in list_prels(judged(seed))
        if prel.method in (SelectionMethod.MTC, SelectionMethod.BOTH)
    ]

    assert {prel.document for prel in certain} == {TRUTH.pool.documents[d] for d in alone.asked}
    assert {prel.pi for prel in certain} == {1}


def test_document_chosen_by_both_is_judged_once_and_the_target_is_still_met():
    topics = [judged(seed) for seed in range(10)]

    methods = Counter(prel.method for topic in topics for prel in list_prels(topic))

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

    assert len(list_prels(replace(topic, grades=grades))) == 16


def test_picks_are_only_appended_to_even_after_a_changed_grade():
    topic = judged(seed=2, target=30, stop_after=20)
    grades = topic.grades.copy()
    grades[topic.asked[0]] = not grades[topic.asked[0]]

    finished = judge_topic(replace(topic, grades=grades), "million-query", TRUTH.grades)

    assert finished.sample.mtc_picks[: len(topic.sample.mtc_picks)] == topic.sample.mtc_picks
    assert len(finished.sample.mtc_picks) == 15
    assert len(list_prels(finished)) == 30


def finish_with_no_worker(seed):
    topic = STRATEGY.record_picks(open_topic(TRUTH, "million-query", 16, seed))
    plan = make_plan(STRATEGY, topic, {}, seed=0)
    while (document := plan.upcoming(topic.answers).document) is not None:
        topic = topic.with_answer(document, TRUTH.grades[document])
    return topic


@pytest.mark.parametrize("seed", range(10))
def test_topic_finished_with_no_worker_has_every_judgment_in_its_prels(seed):
    topic = finish_with_no_worker(seed)
    judged_ids = {TRUTH.pool.documents[document] for document in topic.asked}

    assert len(judged_ids) == 16
    for state in (topic, STRATEGY.record_picks(topic)):
        assert {prel.document for prel in list_prels(state)} == judged_ids


def test_topic_finished_with_no_worker_counts_its_relevant_documents_without_bias():
    totals = [
        sum(1 / prel.pi for prel in list_prels(finish_with_no_worker(seed)) if prel.grade)
        for seed in range(300)
    ]

    error = np.std(totals) / np.sqrt(len(totals))
    assert np.mean(totals) == pytest.approx(TRUTH.relevant.sum(), abs=3 * error)


@pytest.mark.parametrize("seed", range(10))
def test_top_up_changes_no_prel_of_a_topic_finished_with_no_worker(seed):
    topic = topped_up = STRATEGY.record_picks(finish_with_no_worker(seed))

    for document in topic.sample.mtc_picks:
        if topic.unjudged[document]:
            topped_up = STRATEGY.record_picks(topped_up.with_answer(document, 1))

    assert list_prels(topped_up) == list_prels(topic)
