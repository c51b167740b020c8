from itertools import permutations

import numpy as np
import pytest
from scipy.stats import kendalltau

from qrelay.analysis.correlation import kendall_tau, tau_ap

TRUTH = [0.06, 0.2, 0.27, 0.37, 0.57, 0.63, 0.66, 0.9, 0.91, 0.94]
ESTIMATE = [0.37, 0.06, 0.2, 0.27, 0.57, 0.66, 0.63, 0.91, 0.9, 0.94]


def test_values_of_the_ircor_package():
    assert kendall_tau(ESTIMATE, TRUTH) == pytest.approx(0.7777778)
    assert tau_ap(ESTIMATE, TRUTH) == pytest.approx(0.7491182)


def test_tau_of_many_rankings_with_ties_is_scipys():
    truth, *rows = np.random.default_rng(0).integers(6, size=(6, 30))

    assert kendall_tau(rows, truth) == pytest.approx([kendalltau(row, truth)[0] for row in rows])


def test_tau_ap_averages_over_the_orders_of_tied_estimates():
    truth, tied = [3, 1, 5, 2, 4], np.array([9, 9, 5, 5, 5])

    orders = [tau_ap(tied + np.array(nudge) / 10, truth) for nudge in permutations(range(5))]

    assert tau_ap(tied, truth) == pytest.approx(np.mean(orders))
