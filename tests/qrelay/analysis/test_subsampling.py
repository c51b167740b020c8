import numpy as np
import pytest

from qrelay.analysis.subsampling import tau_by_topic_count


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_pure_noise_agrees_with_all_topics_but_not_with_held_out_ones(rng):
    points = tau_by_topic_count(rng.random((60, 40)), rng)

    assert points[-1].against_all == 1
    assert [point.topics for point in points if point.held_out is not None][-1] == 30
    assert all(abs(point.held_out) < 0.15 for point in points if point.held_out is not None)


def test_tau_with_the_true_ranking_lies_between_the_two_curves(rng):
    quality = np.linspace(0, 1, 60)
    half = next(
        point
        for point in tau_by_topic_count(quality + rng.normal(size=(60, 60)), rng)
        if point.topics == 30
    )
    means = quality + rng.normal(size=(200, 60)) / np.sqrt(30)
    above, below = np.triu_indices(60, 1)

    assert half.held_out < np.sign(means[:, below] - means[:, above]).mean() < half.against_all


def test_a_category_that_discriminates_between_runs_has_higher_tau(rng):
    discriminative = np.arange(80) < 40
    scores = rng.normal(size=(80, 20)) + np.outer(discriminative, np.linspace(0, 3, 20))

    good, poor = (
        tau_by_topic_count(scores, rng, among)[-1] for among in (discriminative, ~discriminative)
    )

    assert good.topics == poor.topics == 40
    assert good.against_all > poor.against_all + 0.3


def test_a_single_topic_gives_no_curve(rng):
    assert tau_by_topic_count(np.ones((1, 5)), rng) == []
