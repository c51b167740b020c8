import numpy as np
import pytest

from qrelay.analysis.correlation import kendall_tau
from qrelay.analysis.stopping import stop_signal
from qrelay.estimators.estimate import Estimate

QUALITY = np.linspace(0.1, 0.5, 20)


def estimate_of(by_topic, covariance):
    value = np.mean(by_topic, axis=0)
    return Estimate(
        value, value, value, covariance, np.array(by_topic), np.ones(len(by_topic), bool)
    )


def test_the_two_sources_of_uncertainty_are_separate():
    erratic = QUALITY + np.random.default_rng(0).normal(0, 0.3, (10, 20))

    fully_judged = stop_signal(estimate_of(erratic, np.zeros((20, 20))))
    sparsely_judged = stop_signal(estimate_of([QUALITY] * 10, np.eye(20) * 0.01))

    assert fully_judged.stop
    assert fully_judged.unjudged == sparsely_judged.topics == (1, 1)
    assert not sparsely_judged.stop
    assert max(fully_judged.topics.probability, sparsely_judged.unjudged.probability) < 0.1


def test_an_error_common_to_all_runs_does_not_prevent_stopping():
    assert stop_signal(estimate_of([QUALITY], np.ones((20, 20)))).stop


def test_identical_runs_stay_tied():
    duplicates = np.repeat(np.eye(2), 2, axis=0)

    signal = stop_signal(estimate_of([[0.1, 0.1, 0.5, 0.5]], 1e-4 * duplicates @ duplicates.T))

    assert signal.unjudged.probability == pytest.approx(1, abs=0.01)


def test_the_signal_is_calibrated_under_optional_stopping():
    rng = np.random.default_rng(0)
    correct = []
    for _ in range(60):
        truth = rng.normal(size=20)
        observations = truth + rng.normal(0, 0.5, (256, 20))
        for count in (4, 8, 16, 32, 64, 128, 256):
            estimate = estimate_of([observations[:count].mean(axis=0)], np.eye(20) * 0.25 / count)
            if stop_signal(estimate, confidence=0.8).stop:
                correct.append(kendall_tau(estimate.value, truth) >= 0.9)
                break

    assert len(correct) > 50
    assert np.mean(correct) >= 0.8


def test_one_run_has_no_stop_signal():
    assert stop_signal(estimate_of([[0.3], [0.2]], np.zeros((1, 1)))) is None
