from itertools import product

import numpy as np
import pytest
from scipy import stats

import qrelay
from qrelay.scoring.significance import holm

SCORES = np.random.default_rng(1).random((3, 10)) + np.array([[0.3], [0], [0.1]])
RESULTS = qrelay.Results(
    "judged",
    ["AP"],
    {run: {"AP": dict(zip("0123456789", SCORES[n], strict=True))} for n, run in enumerate("abc")},
)


def test_the_t_test_equals_scipys_and_is_corrected():
    comparisons = qrelay.compare(RESULTS, correction="bonferroni")

    expected = [stats.ttest_rel(SCORES[i], SCORES[j]).pvalue for i, j in [(0, 1), (0, 2), (1, 2)]]
    assert [c.p_value for c in comparisons] == pytest.approx(expected)
    assert [c.corrected_p_value for c in comparisons] == pytest.approx(
        [min(1, 3 * p) for p in expected]
    )


def test_the_randomisation_test_is_near_full_enumeration():
    first, _ = qrelay.compare(RESULTS, "randomisation", baseline="b")

    differences = SCORES[0] - SCORES[1]
    sums = np.array(list(product([1, -1], repeat=10))) @ differences
    assert (first.run, first.other, first.difference) == (
        "a",
        "b",
        pytest.approx(differences.mean()),
    )
    assert first.p_value == pytest.approx(np.mean(abs(sums) >= abs(sums[0])), abs=0.015)


def test_holm_steps_down():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


@pytest.mark.parametrize("test", ["t", "randomisation"])
def test_identical_runs_do_not_differ(test):
    duplicates = qrelay.Results("judged", ["AP"], dict.fromkeys("xy", RESULTS.by_topic["a"]))

    assert qrelay.compare(duplicates, test)[0].p_value == 1
