from dataclasses import replace

import numpy as np
import pytest

from qrelay.sampling.seeds import topic_rng
from qrelay.simulation import replay, simulate
from qrelay.strategies import STRATEGIES
from qrelay.strategies.plans import make_plan
from qrelay.strategies.schedule import state_is_stale
from tests.support.sampling import invent_track, open_topic

TRACK = invent_track(5)
TRUTHS = {truth.topic: truth for truth in TRACK.topics}


def follow_plans(strategy, topics, seed):
    """Judge as a live campaign does when its worker keeps up."""
    strategy_state, judged, judged_then = strategy.learn(topics), 0, 0
    for index, topic in enumerate(topics):
        plan, answers = make_plan(strategy, topic, strategy_state, seed=seed), {}
        while (document := plan.upcoming(answers).document) is not None:
            answers[document] = int(TRUTHS[topic.topic].grades[document])
            answered = topics[index].with_answer(document, answers[document])
            topics[index] = strategy.record_picks(answered)
            judged += 1
            if state_is_stale(judged_then, judged):
                strategy_state, judged_then = strategy.learn(topics), judged
            plan = make_plan(strategy, topics[index], strategy_state, seed=seed, previous=plan)
    return topics


@pytest.mark.parametrize("name", STRATEGIES)
def test_replay_asks_for_what_the_desk_would_show(name):
    replayed = replay(TRACK, STRATEGIES[name], 11, seed=3)
    blanks = [open_topic(TRUTHS[t.topic], name, 11, topic_rng(3, t.topic)) for t in replayed]

    followed = follow_plans(STRATEGIES[name], blanks, seed=3)

    assert [topic.asked for topic in replayed] == [topic.asked for topic in followed]
    assert [topic.sample for topic in replayed] == [topic.sample for topic in followed]
    assert {len(topic.asked) for topic in replayed} == {11}


@pytest.mark.parametrize("name", STRATEGIES)
def test_grades_that_were_not_asked_for_change_nothing(name):
    first = simulate(TRACK, name, 6)
    flipped = []
    for truth in TRACK.topics:
        asked = [(truth.topic, document) in first.judged for document in truth.pool.documents]
        flipped.append(replace(truth, grades=np.where(asked, truth.grades, truth.grades == 0)))

    second = simulate(TRACK._replace(topics=flipped), name, 6)

    assert second.judged == first.judged
    assert second.estimate == pytest.approx(first.estimate)
    assert second.truth != pytest.approx(first.truth)


@pytest.mark.parametrize("name", STRATEGIES)
def test_budget_beyond_the_pool_finds_the_truth(name):
    outcome = simulate(invent_track(2, documents=30, length=10), name, 1000)

    assert outcome.accuracy() == pytest.approx((1, 1, 0, 0, 1, 0), abs=1e-6)


def test_seed_decides_the_sample():
    first, again, other = (simulate(TRACK, "statap", 6, seed=seed).judged for seed in (1, 1, 2))

    assert first == again != other


def test_measure_aims_the_picks_unless_the_model_cannot_estimate_it():
    for_ap, for_ndcg, for_rprec = (
        simulate(TRACK, "adaptive", 6, measure=measure, estimator="judged").judged
        for measure in ("AP", "nDCG@3", "Rprec")
    )

    assert for_rprec == for_ap != for_ndcg
