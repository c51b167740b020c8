import numpy as np
import pytest

from qrelay.analysis.planning import (
    Timings,
    Variances,
    measure_variances,
    plan_judging,
    typical_variances,
)
from qrelay.estimators.estimate import Estimate

VARIANCES = Variances(runs=19, interaction=49.5, error=1600)


def test_each_allocation_has_the_topics_and_hours_that_reach_the_goal():
    plan = plan_judging(VARIANCES, Timings(200, {16: 10}), targets=[8, 32, 160])

    assert [allocation[:3] for allocation in plan.allocations] == [
        (8, 250, 2000),
        (32, 100, 3200),
        (160, 60, 9600),
    ]
    assert [allocation.hours * 3600 for allocation in plan.allocations] == pytest.approx(
        [70e3, 52e3, 108e3]
    )
    assert plan.cheapest.target == 32


def test_a_target_whose_bias_alone_misses_the_goal_is_not_offered():
    plan = plan_judging(VARIANCES._replace(bias_fraction=0.012), targets=[8, 16, 32])

    # At 32 the bias is 0.6 of the 1 that the goal allows, so 99.5 / 0.4 topics are needed.
    assert [(allocation.target, allocation.topics) for allocation in plan.allocations] == [
        (32, 249)
    ]


def test_costly_topics_favour_deep_judging():
    thin, deep = (plan_judging(VARIANCES, Timings(cost, {8: 10})).cheapest for cost in (0, 9000))

    assert (thin.target, deep.target) == (8, 128)


def test_the_plan_needs_no_more_topics_than_there_are():
    assert plan_judging(VARIANCES, topics_available=70).cheapest.target == 128
    assert plan_judging(VARIANCES, topics_available=20).cheapest is None


def test_runs_that_do_not_differ_get_no_plan():
    assert plan_judging(VARIANCES._replace(runs=0)) == ([], None)


def test_the_time_of_an_unmeasured_target_is_interpolated():
    timings = Timings(100, {8: 20, 32: 10})

    assert timings.topic_seconds(16) == pytest.approx(100 + 16 * 15)
    assert timings.topic_seconds(64) == 100 + 64 * 10


def test_before_any_judging_a_sample_is_expected_to_cost_more_than_the_model():
    model, sample = (plan_judging(typical_variances(name)).cheapest for name in ("model", "statap"))

    assert model.hours < sample.hours


@pytest.mark.parametrize(("estimator", "error_in_scores"), [("statap", 1), ("model", 0)])
def test_variances_are_recovered_from_topics_of_mixed_targets(estimator, error_in_scores):
    rng = np.random.default_rng(0)
    quality = np.linspace(0, 1, 50)
    targets = np.tile([8, 64], 2500)
    noise = 60 / targets
    spread = np.sqrt(2 + error_in_scores * noise)[:, None]
    scores = quality + spread * rng.normal(size=(5000, 50))
    # The constant is an error common to all runs, which must not count.
    covariance = np.eye(50) * noise.mean() / 5000 + 5
    value = scores.mean(axis=0)

    found = measure_variances(
        Estimate(value, value, value, covariance, scores, np.ones(len(scores), bool)),
        targets,
        estimator,
    )

    assert found[:3] == pytest.approx((quality.var(ddof=1), 2, 60), rel=0.1)


def test_fully_judged_topics_do_not_suggest_that_small_targets_have_no_error():
    scores = np.random.default_rng(0).normal(size=(30, 5)) + np.arange(5)
    estimate = Estimate(*np.ones((3, 5)), np.zeros((5, 5)), scores, np.ones(len(scores), bool))

    allocations = plan_judging(measure_variances(estimate, [500] * 30, "statap")).allocations

    assert allocations[0].topics > 2 * allocations[-1].topics


def test_a_few_topics_are_too_few_to_plan_on():
    estimate = Estimate(*np.ones((3, 2)), np.eye(2), np.ones((9, 2)), np.ones(9, bool))

    assert measure_variances(estimate, [8] * 9, "model") is None
