from itertools import product

import numpy as np
import pytest
from scipy.special import ndtr

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.estimators.expected import expect
from qrelay.estimators.judged import score_judged
from qrelay.measures import parse_measure
from tests.support.sampling import invent_topic, pool_of

POOL = pool_of("abcd", "caeb", "ebad")
RANKS = POOL.ranks
RELEVANT = np.array([1, 0.5, 0.5, 0, 0.5])


def binary(relevant):
    return Probabilities(relevant, relevant[:, None])


def test_expected_ap_is_mtcs():
    assert expect("AP", RANKS, binary(RELEVANT)).scores == pytest.approx(
        [0.766667, 0.816667, 0.616667], 1e-5
    )


def test_gradient_gives_mtcs_confidence_once_the_divisor_is_held_fixed():
    scores, gradient = expect("AP", RANKS, binary(RELEVANT))
    slopes = gradient + scores[:, None] / RELEVANT.sum()
    variances = RELEVANT * (1 - RELEVANT)
    places = np.where(RANKS > 0, RANKS, np.inf)
    first, second, _ = 1 / np.maximum(places[:, :, None], places[:, None, :]) / RELEVANT.sum()

    pairs = variances @ np.triu(first - second, 1) ** 2 @ variances
    variance = variances @ (slopes[0] - slopes[1]) ** 2 + pairs

    assert variance == pytest.approx(0.082222, abs=1e-6)
    assert ndtr((scores[0] - scores[1]) / np.sqrt(variance)) == pytest.approx(0.430787, abs=1e-6)


@pytest.mark.parametrize(
    "measure",
    ["P@3", "RR", "RR@2", "ERR", "ERR@3", "RBP(rel=2,p=0.5)", "Success@2", "Success(rel=2)@3"],
)
def test_measure_with_no_denominator_is_the_mean_over_every_outcome(measure):
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 5)
    at_least = 1 - shares.cumsum(axis=1)[:, :2]
    mean = sum(
        shares[range(5), grades].prod()
        * score_judged(TopicState("1", POOL, np.array(grades)), parse_measure(measure))
        for grades in product(range(3), repeat=5)
    )

    scores, _ = expect(measure, RANKS, Probabilities(at_least[:, 0], at_least))

    assert scores == pytest.approx(mean)


def test_err_follows_gdevals_formula():
    topic = TopicState("1", pool_of("abc"), np.array([2, 0, 7]))

    scores = score_judged(topic, parse_measure("ERR"))

    assert scores == pytest.approx([3 / 16 + 13 / 16 * 15 / 16 / 3])


@pytest.mark.parametrize("measure", ["AP", "AP@2", "P@2", "R@2", "RR", "RBP(rel=1)", "Success@3"])
def test_gradient_is_the_slope_of_the_score(measure):
    relevant = np.array([0.9, 0.6, 0.7, 0.3, 0.5])
    scores, gradient = expect(measure, RANKS, binary(relevant))

    nudged = [expect(measure, RANKS, binary(relevant + step)).scores for step in 1e-6 * np.eye(5)]

    assert gradient == pytest.approx((np.array(nudged) - scores).T / 1e-6, abs=1e-5)


def test_ndcgs_gradient_is_near_the_change_that_an_answer_makes():
    ranks = invent_topic(0).pool.ranks
    relevant = np.linspace(0.3, 0.05, ranks.shape[1])
    _, gradient = expect("nDCG@10", ranks, binary(relevant))

    for document in range(10):
        no, yes = (np.where(np.arange(len(relevant)) == document, x, relevant) for x in (0, 1))
        change = expect("nDCG@10", ranks, binary(yes))[0] - expect("nDCG@10", ranks, binary(no))[0]
        assert gradient[:, document] == pytest.approx(change, abs=0.01)


def test_measure_may_set_its_own_minimum_relevant_grade():
    at_least = np.array([[1, 1, 1, 0, 0], [0, 1, 0, 0, 0]], float).T

    scores, _ = expect("AP(rel=2)", RANKS, Probabilities(at_least[:, 0], at_least))

    assert scores == pytest.approx([1 / 2, 1 / 4, 1 / 2])


def test_measure_with_no_expectation_here_is_refused():
    with pytest.raises(InputError, match=r"Choose from AP\[@k\], P@k, R@k"):
        expect("Bpref", RANKS, binary(RELEVANT))
