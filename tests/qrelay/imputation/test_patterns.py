import numpy as np
import pytest

from qrelay.imputation.patterns import PatternPrior, draw_patterns, fit_pattern_prior


def test_patterns_follow_the_predictive_distribution_of_the_dirichlet_process():
    judged = np.array([[True, False]] * 3)
    prior = PatternPrior(concentration=2, overlap=0.2)

    drawn = draw_patterns(judged, np.ones((20_000, 1), bool), prior, np.random.default_rng(0))

    # The base distribution gives 0.4 to each single subtopic and 0.2 to both.
    shares = np.bincount(drawn @ [1, 2], minlength=4) / len(drawn)
    assert shares == pytest.approx([0, (3 + 0.8) / 5, 0.8 / 5, 0.4 / 5], abs=0.01)


@pytest.mark.parametrize("prior", [PatternPrior(1, 0.1), PatternPrior(4, 0.5)])
def test_fit_recovers_the_prior_of_the_patterns(prior):
    rng = np.random.default_rng(0)
    drawn = draw_patterns(np.zeros((0, 5), bool), np.ones((300, 8), bool), prior, rng)

    assert list(fit_pattern_prior(drawn.reshape(300, 8, 5))) == pytest.approx(list(prior), rel=0.3)
