from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.expected import expect
from qrelay.estimators.judged import score_judged
from qrelay.estimators.model import (
    estimate_by_model,
    estimate_from,
    estimate_from_draws,
    estimate_many,
)
from qrelay.measures import parse_measure
from qrelay.relevance import fit_relevance
from tests.support.sampling import invent_topic, judge_topic, open_topic, pool_of

MEASURES = ["AP", "P@5", "nDCG@10", "RR", "R@10", "ERR@10", "RBP", "Success@3"]
TRUTHS = [invent_topic(seed) for seed in range(12)]


def judge(truths, budget):
    return [judge_topic(open_topic(t, "depth", budget), "depth", t.grades) for t in truths]


@pytest.mark.parametrize("min_grade", [1, 2])
@pytest.mark.parametrize("measure", MEASURES)
def test_probabilities_alone_give_the_scores_again(measure, min_grade):
    topics = judge([replace(truth, min_grade=min_grade) for truth in TRUTHS], 8)
    model = fit_relevance(topics)

    again = [
        expect(str(parse_measure(measure).with_min_grade(min_grade)), t.pool.ranks, c)[0]
        for t, c in zip(topics, model.probabilities, strict=True)
    ]

    assert estimate_from(model, measure).by_topic == pytest.approx(np.array(again))


def test_one_pass_gives_what_separate_ones_do():
    model = fit_relevance(judge(TRUTHS, 8))
    requests = [("AP", np.arange(12.0)), ("AP", None), ("nDCG@10", None)]

    for request, together in zip(requests, estimate_many(model, requests), strict=True):
        alone = estimate_from(model, *request)
        assert together.value == pytest.approx(alone.value)
        assert together.covariance == pytest.approx(alone.covariance)


@pytest.mark.parametrize("measure", MEASURES)
def test_intervals_hold_the_truth_and_narrow_with_more_judgments(measure):
    covered, widths = [], {8: [], 24: []}
    for start, budget in [(start, budget) for start in range(0, 96, 12) for budget in widths]:
        truths = [invent_topic(seed) for seed in range(start, start + 12)]
        truth = ESTIMATORS["judged"].estimate(truths, measure).value
        estimate = estimate_by_model(judge(truths, budget), measure)
        covered.extend((estimate.low - 1e-9 <= truth) & (truth <= estimate.high + 1e-9))
        widths[budget].extend(estimate.high - estimate.low)

    assert np.mean(covered) >= 0.9
    assert np.mean(widths[24]) < 0.6 * np.mean(widths[8])


def test_late_run_with_documents_of_its_own_has_the_widest_interval():
    early = TopicState.blank("1", pool_of("abcdef", "badcfe", "uvwxyz"))
    topic = replace(early, grades=np.array([1, 0, 1, 0, 0, 1] + [-1] * 6, np.int16))

    estimate = estimate_by_model([topic] * 10, "P@5")

    assert (estimate.high - estimate.low)[:2] == pytest.approx(0)
    assert (estimate.high - estimate.low)[2] > 0.3


@pytest.mark.parametrize("measure", MEASURES)
def test_empty_pool_scores_zero(measure):
    empty = TopicState.blank("2", pool_of(*[""] * 5))

    estimate = estimate_by_model([*judge(TRUTHS[:2], 8), empty], measure)

    assert not estimate.by_topic[-1].any()
    assert np.isfinite(estimate.covariance).all()


def test_with_nothing_judged_the_intervals_are_wide():
    estimate = estimate_by_model(judge(TRUTHS, 0))

    assert (estimate.high - estimate.low > 0.2).all()


@pytest.mark.parametrize("min_grade", [1, 2])
@pytest.mark.parametrize("measure", [*MEASURES, "AP(rel=2)", "AP(rel=9)"])
def test_full_judgments_give_the_exact_scores(measure, min_grade):
    topics = [replace(truth, min_grade=min_grade) for truth in TRUTHS[:3]]

    estimate = estimate_by_model(topics, measure)

    assert estimate.value == pytest.approx(ESTIMATORS["judged"].estimate(topics, measure).value)
    assert estimate.high - estimate.low == pytest.approx(0)


@pytest.mark.parametrize("measure", MEASURES)
def test_estimate_is_near_that_from_posterior_draws(measure):
    model, parsed = fit_relevance(judge(TRUTHS[:6], 6)), parse_measure(measure)
    scores = [
        [score_judged(replace(p.topic, grades=grades), parsed) for grades in p.draw_grades(200, 0)]
        for p in model.posteriors()
    ]

    drawn, expected = estimate_from_draws(model, np.array(scores)), estimate_from(model, measure)

    sd = np.sqrt(drawn.covariance.diagonal())
    assert (np.abs(expected.value - drawn.value) <= 0.5 * sd + 1e-9).all()
    assert np.sqrt(expected.covariance.diagonal()) == pytest.approx(sd, rel=0.3, abs=0.003)


def test_one_run_with_judged_documents_that_it_does_not_rank():
    pools = [replace(truth.pool, ranks=truth.pool.ranks[:1]) for truth in TRUTHS]
    truths = [replace(truth, pool=pool) for truth, pool in zip(TRUTHS, pools, strict=True)]
    holes = [replace(t, grades=np.where(t.pool.ranks[0] % 3 == 2, -1, t.grades)) for t in truths]

    estimate = estimate_by_model(holes)

    assert estimate.low < ESTIMATORS["judged"].estimate(truths).value < estimate.high
    assert estimate.high - estimate.low < 0.2
