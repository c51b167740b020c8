from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.runs import Run
from qrelay.estimators.confidence import pairwise_confidence
from qrelay.estimators.nist import PrelsIndex
from qrelay.estimators.prels import build_prels
from qrelay.estimators.statap import estimate_from_samples
from qrelay.measures import parse_measure
from qrelay.simulation import replay, simulate
from qrelay.strategies import STRATEGIES
from tests.support.sampling import invent_track, judge_topic, open_topic

TRACK = invent_track(15, documents=200, length=50)


@pytest.mark.parametrize(
    ("measure", "budget"), [("AP", 8), ("AP", 32), ("P@10", 8), ("nDCG@10", 16)]
)
def test_intervals_hold_the_truth_and_are_not_much_wider_than_the_error(measure, budget):
    outcomes = [simulate(TRACK, "statap", budget, measure=measure, seed=s) for s in range(30)]
    accuracies = [outcome.accuracy() for outcome in outcomes]

    error = np.sqrt(np.mean([accuracy.rmse**2 for accuracy in accuracies]))
    assert np.mean([accuracy.coverage for accuracy in accuracies]) >= 0.9
    assert np.mean([accuracy.half_width for accuracy in accuracies]) < 3.5 * error


def test_variance_of_a_difference_is_near_its_spread_over_samples():
    samples = [replay(TRACK, STRATEGIES["statap"], 32, seed=seed) for seed in range(40)]
    estimates = [estimate_from_samples(topics) for topics in samples]
    contrast = np.array([1, -1, 0, 0, 0])

    stated = np.mean([contrast @ estimate.covariance @ contrast for estimate in estimates])

    assert 0.7 < stated / np.var([contrast @ estimate.value for estimate in estimates]) < 2.5


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_campaign_and_its_exported_prels_give_the_same_map(strategy):
    topics = replay(TRACK, STRATEGIES[strategy], 4)
    lists = {
        t.topic: dict(zip(t.pool.documents, t.pool.ranks[0].tolist(), strict=True)) for t in topics
    }
    run = Run.from_scores(
        "run", {t: {d: -r for d, r in by.items() if r} for t, by in lists.items()}
    )

    scores = PrelsIndex(build_prels(topics)).score(run, parse_measure("AP"))

    assert estimate_from_samples(topics).value[0] == pytest.approx(np.mean(list(scores.values())))


@pytest.mark.parametrize("stop_after", [0, 8])
def test_with_nothing_relevant_found_any_score_is_possible(stop_after):
    truth = TRACK.topics[0]
    topic = judge_topic(open_topic(truth, "statap", 8), "statap", 0 * truth.grades, stop_after)

    estimate = estimate_from_samples([topic])

    assert (set(estimate.low), set(estimate.high)) == ({0}, {1})
    assert (pairwise_confidence(estimate) == 0.5).all()


def test_late_runs_unjudged_documents_widen_its_interval():
    topics = replay(TRACK, STRATEGIES["statap"], 64)
    late = []
    for topic in topics:
        ranks = np.pad(topic.pool.ranks, ((0, 1), (0, 10)))
        ranks[-1] = np.append((ranks[0, :-10] + 10) * (ranks[0, :-10] > 0), np.arange(1, 11))
        pool = replace(topic.pool, documents=(*topic.pool.documents, *"abcdefghij"), ranks=ranks)
        late.append(replace(topic, pool=pool, grades=np.append(topic.grades, [-1] * 10)))

    estimate = estimate_from_samples(late)

    reach = estimate.high - estimate.value
    assert (
        reach[-1]
        > 1.5 * (estimate_from_samples(topics).high - estimate_from_samples(topics).value)[0]
    )


@pytest.mark.parametrize("measure", ["AP", "P@10"])
def test_interval_has_width_where_only_mtc_found_relevant_documents(measure):
    blank = open_topic(TRACK.topics[0], "million-query", 8)
    grades = np.zeros(len(blank.pool), np.int16)
    grades[judge_topic(blank, "million-query", grades, 1).asked[0]] = 1
    topic = judge_topic(blank, "million-query", grades)

    estimate = estimate_from_samples([topic], measure)

    assert estimate.is_scored.all()
    assert (estimate.high - estimate.low > 0.1).all()
