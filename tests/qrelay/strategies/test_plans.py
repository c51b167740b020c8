from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from qrelay.strategies import STRATEGIES
from qrelay.strategies.mtc import MinimalTestCollection
from qrelay.strategies.plans import Plan, make_plan
from tests.support.sampling import invent_topic, open_topic

TRUTH = invent_topic(5)
PLAN_JSON = TypeAdapter(Plan)
NAMES = ["statap", "mtc", "million-query", "depth"]


def plan_for(name, topic, answers, previous=None):
    for document, grade in answers.items():
        topic = topic.with_answer(document, grade)
    plan = make_plan(STRATEGIES[name], topic, {}, seed=0, previous=previous)
    return PLAN_JSON.validate_json(PLAN_JSON.dump_json(plan))


def follow(plan, grades, count=None):
    answers = {}
    while len(answers) != count and (document := plan.upcoming(answers).document) is not None:
        answers[document] = grades[document]
    return answers


@pytest.mark.parametrize("name", NAMES)
def test_topic_can_be_finished_with_no_worker(name):
    grades = np.where(np.arange(len(TRUTH.pool)) % 4 == 0, None, TRUTH.grades)
    plan = plan_for(name, open_topic(TRUTH, name, 20), {})

    answers = follow(plan, grades)

    assert sum(grade is not None for grade in answers.values()) == 20
    assert plan.upcoming(answers) == (None, None, None, [], 0)


def test_statap_keeps_draw_order_with_no_worker():
    topic = open_topic(TRUTH, "statap", 12)
    grades = np.where(np.arange(len(TRUTH.pool)) % 3 == 0, None, TRUTH.grades)

    answers = follow(plan_for("statap", topic, {}), grades)

    assert list(answers) == list(dict.fromkeys(topic.sample.documents))[: len(answers)]


@pytest.mark.parametrize("grade", [0, 2])
def test_pick_is_ready_for_either_answer(grade):
    topic = open_topic(TRUTH, "mtc", 8)
    plan = plan_for("mtc", topic, {})
    shown = plan.upcoming({})

    (expected,) = STRATEGIES["mtc"].pick(topic.with_answer(shown.document, grade), {}, seed=0)

    assert (shown.if_relevant if grade else shown.if_not_relevant).document == expected
    assert plan.upcoming({shown.document: grade})[::4] == (expected, 7)


def test_new_plan_keeps_what_was_sent_and_computes_only_new_leaves():
    class Contrary(MinimalTestCollection):
        calls = 0

        def pick(self, topic, strategy_state, *, seed, count=1):
            self.calls += count == 1
            return np.flatnonzero(topic.unjudged)[:count].tolist()

    topic, contrary = open_topic(TRUTH, "mtc", 8), Contrary()
    plan = plan_for("mtc", topic, {})
    first = plan.upcoming({}).document

    later = make_plan(contrary, topic.with_answer(first, 1), {}, seed=0, previous=plan)

    before, after = plan.upcoming({first: 1}), later.upcoming({first: 1})
    assert after.document == before.document
    assert after.if_relevant.document == before.if_relevant.document
    assert after.if_not_relevant.document == before.if_not_relevant.document
    assert contrary.calls == 4


def test_document_on_show_stays_when_a_late_worker_catches_up():
    topic = open_topic(TRUTH, "mtc", 12)
    plan = plan_for("mtc", topic, {})
    answers = follow(plan, TRUTH.grades, count=6)

    later = plan_for("mtc", topic, answers, previous=plan)

    assert later.upcoming(answers).document == plan.upcoming(answers).document


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("count", [2, 6, 8])
def test_undone_document_comes_back_whether_or_not_the_worker_has_run(name, count):
    topic = open_topic(TRUTH, name, 8)
    stale = plan_for(name, topic, {})
    answers = follow(stale, TRUTH.grades, count)
    fresh = plan_for(name, topic, answers, previous=stale)

    undone, _ = answers.popitem()

    for plan in (stale, fresh, plan_for(name, topic, answers, previous=fresh)):
        assert plan.upcoming(answers).document == undone
        assert plan.upcoming(answers).remaining == 9 - count


def test_changed_grade_never_brings_back_an_answered_document():
    plan = plan_for("mtc", open_topic(TRUTH, "mtc", 8), {})
    answers = follow(plan, TRUTH.grades, count=4)
    first = next(iter(answers))

    upcoming = plan.upcoming(answers | {first: int(not answers[first])})

    assert answers.keys().isdisjoint([upcoming.document, *upcoming.reserve])
    assert upcoming.remaining == 4


@pytest.mark.parametrize("name", NAMES)
def test_duplicates_are_shown_once(name):
    duplicates = np.arange(len(TRUTH.pool)) // 3
    plan = plan_for(name, open_topic(TRUTH, name, 12, duplicates=duplicates), {})

    assert len(set(duplicates[list(follow(plan, TRUTH.grades))])) == 12


def test_topic_ends_when_its_pool_is_used_up():
    plan = plan_for("mtc", open_topic(TRUTH, "mtc", 500), {})

    assert len(follow(plan, TRUTH.grades)) == len(TRUTH.pool)


def test_raised_target_reopens_a_finished_topic():
    topic = open_topic(TRUTH, "mtc", 4)
    plan = plan_for("mtc", topic, {})
    answers = follow(plan, TRUTH.grades)

    upcoming = plan_for("mtc", replace(topic, target=6), answers, previous=plan).upcoming(answers)

    assert upcoming.document not in {None, *answers}
    assert upcoming.remaining == 2
