import numpy as np
import pytest

from qrelay.analysis.reliability import assess_reliability, drop_weakest_runs, topic_covariance
from qrelay.errors import InputError

# Synthetic data set 4 of Brennan's Generalizability Theory: one row per topic, one digit per run.
BRENNAN = """
    5937937594 6345243894 5735937584 5733757783 5753737763 3531735565
    4534365566 5553737455 6765245355 7753755287 3513515111 3265324111
"""


def test_brennans_set_gives_his_components_and_intervals():
    scores = np.array([list(row) for row in BRENNAN.split()], float)

    report = assess_reliability(scores, confidence=0.8)

    assert report.components == pytest.approx((0.6258, 0.8840, 2.7872), abs=1e-4)
    assert report.ranking[:3] == pytest.approx((0.7293, 0.5410, 0.8764), abs=1e-4)
    assert report.scores[:3] == pytest.approx((0.6716, 0.4569, 0.8454), abs=1e-4)


def test_trec3_gives_the_figures_that_gt4ireval_publishes(collections):
    scores = np.loadtxt(collections / "trec3-scores/ap.csv", delimiter=",", skiprows=1)
    better = drop_weakest_runs(scores, 0.25)

    report = assess_reliability(better)
    doubled = assess_reliability(better, topics=100)

    assert report.ranking == pytest.approx((0.93265, 0.89311, 0.96287, 69), abs=1e-5)
    assert report.scores == pytest.approx((0.78613, 0.66141, 0.88039, 259), abs=1e-5)
    assert doubled.ranking.value == pytest.approx(0.96515, abs=1e-5)
    assert doubled.scores.value == pytest.approx(0.88026, abs=1e-5)


def test_no_number_of_topics_separates_identical_runs():
    scores = np.tile([[0.1], [0.7], [0.3]], 7)

    assert assess_reliability(scores).ranking == (0, 0, 0, None)


def test_one_topic_is_enough_for_runs_that_always_differ_equally():
    scores = np.array([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]])

    assert assess_reliability(scores).ranking == (1, 1, 1, 1)


def test_a_single_run_is_refused():
    with pytest.raises(InputError, match="at least 2 topics and 2 runs"):
        assess_reliability(np.ones((5, 1)))


def test_topic_covariance_is_that_of_weighted_means_over_new_topic_samples():
    rng = np.random.default_rng(0)
    weights = rng.choice([1.0, 8.0], 400)
    tables = rng.normal(size=(2000, 400, 1)) * [1, 2]

    seen = np.cov(np.average(tables, axis=1, weights=weights), rowvar=False)

    assert topic_covariance(tables[0], weights) == pytest.approx(seen, rel=0.2)
