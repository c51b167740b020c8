from dataclasses import replace

import numpy as np
import pytest
import pytrec_eval

from qrelay.data.qrels import TopicTarget
from qrelay.errors import InputError
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.confidence import expected_tau, pairwise_confidence
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.weights import target_weights
from tests.support.sampling import invent_topic, judge_topic, open_topic

TREC_NAMES = {
    "AP": "map",
    "P@10": "P_10",
    "nDCG@10": "ndcg_cut_10",
    "nDCG": "ndcg",
    "Rprec": "Rprec",
}
CASES = [(e, m) for e in ESTIMATORS for m in TREC_NAMES if (e, m) != ("model", "Rprec")]


def trec_eval(topic, measure):
    qrels = {"1": dict(zip(topic.pool.documents, topic.grades.tolist(), strict=True))}
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {measure}, relevance_level=topic.min_grade)
    for ranks in topic.pool.ranks.tolist():
        run = {d: -float(rank) for d, rank in zip(topic.pool.documents, ranks, strict=True) if rank}
        yield evaluator.evaluate({"1": run})["1"][measure]


@pytest.mark.parametrize(("estimator", "measure"), CASES)
@pytest.mark.parametrize("min_grade", [1, 2])
def test_fully_judged_pool_gives_trec_evals_scores_and_no_variance(estimator, measure, min_grade):
    truths = [replace(invent_topic(seed), min_grade=min_grade) for seed in range(4)]
    truths[0].grades[:] = 0
    topics = [judge_topic(open_topic(t, "statap", 100), "statap", t.grades) for t in truths]
    expected = np.array([list(trec_eval(truth, TREC_NAMES[measure])) for truth in truths])

    estimate = ESTIMATORS[estimator].estimate(topics, measure)

    assert estimate.by_topic == pytest.approx(expected)
    for column in (estimate.value, estimate.low, estimate.high):
        assert column == pytest.approx(expected.mean(axis=0), abs=1e-6)


def test_judged_takes_the_unjudged_as_not_relevant():
    truth = invent_topic(0)
    topic = judge_topic(open_topic(truth, "depth", 10), "depth", truth.grades)
    as_zeros = replace(topic, grades=np.maximum(topic.grades, 0))

    assert ESTIMATORS["judged"].estimate([topic]).value == pytest.approx(
        list(trec_eval(as_zeros, "map"))
    )


def test_measure_that_needs_full_judgments_is_refused():
    with pytest.raises(InputError, match="Compute it with qrelay evaluate"):
        ESTIMATORS["judged"].estimate([invent_topic(0)], "Bpref")
    with pytest.raises(InputError, match=r"Choose from AP\[@k\], P@k"):
        ESTIMATORS["statap"].estimate([invent_topic(0)], "Bpref")


@pytest.mark.parametrize("measure", ["AP", "P@10", "nDCG@10"])
def test_statap_gives_no_score_to_a_sample_with_nothing_relevant(measure):
    truth = invent_topic(0)
    blank = open_topic(truth, "statap", 12)
    topics = [judge_topic(blank, "statap", grades) for grades in (truth.grades, 0 * truth.grades)]

    estimate = ESTIMATORS["statap"].estimate(topics, measure)

    assert estimate.is_scored.tolist() == [True, False]
    assert estimate.value == pytest.approx(estimate.by_topic[0])
    assert np.isnan(estimate.by_topic[1]).all()


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_weighted_map_is_the_mean_over_targets_of_their_maps(estimator):
    topics = [invent_topic(seed) for seed in range(4)]
    scores = np.array([list(trec_eval(topic, "map")) for topic in topics])
    weights = target_weights([TopicTarget(target) for target in (8, 8, 64, 8)])

    estimate = ESTIMATORS[estimator].estimate(topics, "AP", weights)

    assert estimate.value == pytest.approx((scores[[0, 1, 3]].mean(axis=0) + scores[2]) / 2)


def estimate_of(value, covariance):
    return Estimate.exact(np.array([value]))._replace(covariance=np.array(covariance, float))


def test_confidence_rests_on_the_variance_of_the_difference():
    estimate = estimate_of([0.766667, 0.816667], [[1.082222, 1], [1, 1]])

    assert pairwise_confidence(estimate)[0] == pytest.approx([0.5, 0.430787], abs=1e-5)
    assert expected_tau(estimate) == pytest.approx(1 - 2 * 0.430787, abs=1e-5)


def test_with_no_variance_the_ranking_is_certain_and_equal_runs_tie():
    estimate = estimate_of([0.3, 0.1, 0.1], np.zeros((3, 3)))

    assert pairwise_confidence(estimate)[1].tolist() == [0, 0.5, 0.5]
    assert expected_tau(estimate) == 1
