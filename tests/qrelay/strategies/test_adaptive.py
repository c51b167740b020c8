from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.topic_state import TopicState
from qrelay.estimators.model import estimate_by_model
from qrelay.formats import read_qrels, read_runs
from qrelay.simulation import load_track, replay, simulate
from qrelay.strategies.adaptive import Adaptive, allocate_top_up
from qrelay.strategies.depth import Depth
from tests.support.sampling import invent_track, open_topic, pool_of

ADAPTIVE = Adaptive()
TRACK = invent_track(8)


def with_runs(track, rows):
    """Documents that none of these runs retrieves are not relevant."""
    pools = [replace(topic.pool, ranks=topic.pool.ranks[rows]) for topic in track.topics]
    topics = [
        replace(topic, pool=pool, grades=topic.grades * pool.ranks.any(axis=0))
        for topic, pool in zip(track.topics, pools, strict=True)
    ]
    return track._replace(topics=topics, run_names=[track.run_names[row] for row in rows])


def test_it_ranks_a_real_track_as_well_as_statap_does_with_twice_the_judgments(collections):
    folder = collections / "dl19-passage"
    track = load_track(read_qrels(folder / "qrels.txt"), read_runs([folder / "runs"]), min_grade=2)

    adaptive, sampled = simulate(track, "adaptive", 8), simulate(track, "statap", 16)

    assert adaptive.accuracy().tau > sampled.accuracy().tau
    assert adaptive.accuracy().coverage >= 0.85


def test_its_judgments_leave_less_variance_between_neighbouring_runs_than_depth_pooling():
    def variance(strategy):
        estimate = estimate_by_model(replay(TRACK, strategy, 10))
        gaps = np.diff(np.eye(5), axis=0)
        return np.trace(gaps @ estimate.covariance @ gaps.T)

    assert variance(ADAPTIVE) < 0.9 * variance(Depth())


def test_it_asks_for_a_document_on_which_the_runs_differ():
    topic = TopicState.blank("1", pool_of("abxcd", "abycd"), target=1)

    (document,) = ADAPTIVE.pick(topic, ADAPTIVE.learn([topic]), seed=0)

    assert topic.pool.documents[document] in "xy"


def test_picks_stop_at_the_target_and_skip_what_was_answered():
    topic = open_topic(TRACK.topics[0], "adaptive", 3)
    strategy_state = ADAPTIVE.learn([topic])
    for grade in (1, None, 0, 2):
        many = ADAPTIVE.pick(topic, strategy_state, seed=0, count=10)
        assert many[:1] == ADAPTIVE.pick(topic, strategy_state, seed=0)
        assert topic.unjudged[many].all()
        assert len(set(many)) == 10
        topic = topic.with_answer(many[0], grade)

    assert ADAPTIVE.pick(topic, strategy_state, seed=0) == []


@pytest.mark.parametrize("measure", ["P@3", "nDCG@3", "RR@3", "ERR@3", "RBP(p=0.5)"])
def test_picks_aimed_at_a_measure_leave_it_less_variance_than_picks_aimed_at_ap(measure):
    def variance(aim):
        return estimate_by_model(
            replay(TRACK, ADAPTIVE, 8, measure=aim), measure
        ).covariance.trace()

    assert variance(measure) < 0.7 * variance("AP")


def test_top_up_is_aimed_at_the_measure():
    truth = TRACK.topics[0]
    is_top = ((truth.pool.ranks > 0) & (truth.pool.ranks <= 3)).any(axis=0)
    top_open = np.where(np.arange(len(is_top)) == is_top.argmax(), -1, truth.grades)
    topics = [replace(truth, grades=g) for g in (top_open, np.where(is_top, truth.grades, -1))]

    assert allocate_top_up(topics, 1, "P@3") == [1, 0]
    assert allocate_top_up(topics, 1, "R@25") == [0, 1]


def test_strategy_state_outlasts_a_late_run():
    early = with_runs(TRACK, [0, 1, 2, 3])
    strategy_state = ADAPTIVE.learn(replay(early, ADAPTIVE, 4))

    before, after = (open_topic(track.topics[0], "adaptive", 5) for track in (early, TRACK))

    assert ADAPTIVE.pick(after, strategy_state, seed=0) == ADAPTIVE.pick(
        before, strategy_state, seed=0
    )


@pytest.mark.parametrize("rows", [[0], [0, 4], [1, 1], [1, 1, 1, 1, 4]])
def test_few_or_identical_runs_get_sane_scores(rows):
    outcome = simulate(with_runs(TRACK, rows), "adaptive", 16)

    assert outcome.accuracy().coverage == 1
    assert outcome.accuracy().rmse < 0.08
    assert np.ptp(outcome.estimate[np.equal(rows, rows[0])]) < 1e-9


@pytest.mark.parametrize("grade", [0, 1])
def test_topics_with_nothing_or_everything_relevant_get_sane_scores(grade):
    topics = [replace(t, grades=np.full_like(t.grades, grade)) for t in TRACK.topics]

    outcome = simulate(TRACK._replace(topics=topics), "adaptive", 16)

    assert outcome.accuracy().rmse < 0.03


def test_empty_pool_has_no_picks():
    empty = TopicState.blank("1", pool_of("", ""), target=8)

    assert ADAPTIVE.pick(empty, ADAPTIVE.learn([empty]), seed=0) == []


def test_top_up_goes_where_the_uncertainty_is():
    thin = replay(TRACK, ADAPTIVE, 2)
    deep = replay(TRACK, ADAPTIVE, 30)

    extras = allocate_top_up([*thin[:4], *deep[4:], TRACK.topics[0]], 20)

    assert sum(extras) == 20
    assert sum(extras[:4]) >= 18
    assert extras[-1] == 0


def test_top_up_larger_than_the_pools_takes_what_is_left():
    topics = replay(TRACK, ADAPTIVE, 8)

    assert allocate_top_up(topics, 10_000) == [topic.unjudged.sum() for topic in topics]


def test_judging_more_narrows_the_intervals():
    few, many = (estimate_by_model(replay(TRACK, ADAPTIVE, budget)) for budget in (4, 24))

    assert (many.high - many.low < (few.high - few.low) / 2).all()
