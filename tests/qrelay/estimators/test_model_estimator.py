from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.expected import expect
from qrelay.estimators.model import estimate_by_model, estimate_from, estimate_many
from qrelay.relevance import fit_relevance
from tests.support.sampling import invent_topic, judge_topic, open_topic, pool_of

MEASURES = ["AP", "P@5", "nDCG@10"]
TRUTHS = [invent_topic(seed) for seed in range(12)]


def judge(truths, budget):
    return [judge_topic(open_topic(t, "depth", budget), "depth", t.grades) for t in truths]


@pytest.mark.parametrize("min_grade", [1, 2])
@pytest.mark.parametrize("measure", MEASURES)
def test_probabilities_alone_give_the_scores_again(measure, min_grade):
    topics = judge([replace(truth, min_grade=min_grade) for truth in TRUTHS], 8)
    model = fit_relevance(topics)

    again = [
        expect(measure, t.pool.ranks, c)[0]
        for t, c in zip(topics, model.grade_probabilities, strict=True)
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
