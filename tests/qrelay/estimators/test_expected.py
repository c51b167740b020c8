from itertools import product

import numpy as np
import pytest
from scipy.special import ndtr

from qrelay.data.probabilities import Probabilities
from qrelay.errors import InputError
from qrelay.estimators.expected import expect
from qrelay.estimators.weighted import score_weighted
from qrelay.measures import parse_measure
from tests.support.sampling import invent_topic, pool_of

RANKS = pool_of("abcd", "caeb", "ebad").ranks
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


def test_expected_precision_is_the_mean_over_every_outcome():
    mean = sum(
        np.where(outcome, RELEVANT, 1 - RELEVANT).prod()
        * score_weighted(parse_measure("P@3"), RANKS, np.array(outcome), np.ones((1, 5)))[0]
        for outcome in product([0, 1], repeat=5)
    )

    assert expect("P@3", RANKS, binary(RELEVANT)).scores == pytest.approx(mean)


@pytest.mark.parametrize("measure", ["AP", "AP@2", "P@2"])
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
    with pytest.raises(InputError, match=r"Choose from AP\[@k\], P@k, nDCG\[@k\]"):
        expect("Bpref", RANKS, binary(RELEVANT))
