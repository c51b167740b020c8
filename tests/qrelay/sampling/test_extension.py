import numpy as np
import pytest

from qrelay.estimators.statap import estimate_from_samples
from qrelay.sampling.seeds import topic_rng
from tests.support.sampling import extend_topic, invent_topic, judge_topic, open_topic

TRUTHS = [invent_topic(seed, documents=100, length=40) for seed in range(6)]


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_an_extension_reduces_the_error_of_map_and_its_intervals_still_hold(strategy):
    true_scores, before, after = estimate_from_samples(TRUTHS).value, [], []
    for seed in range(12):
        first, extended = [], []
        for truth in TRUTHS:
            topic = open_topic(truth, strategy, 6, topic_rng(seed, truth.topic))
            first.append(judge_topic(topic, strategy, truth.grades))
            extended.append(judge_topic(extend_topic(first[-1], 18, seed), strategy, truth.grades))
        before.append(estimate_from_samples(first))
        after.append(estimate_from_samples(extended))

    def measure_error(estimates):
        return np.sqrt(np.mean([(each.value - true_scores) ** 2 for each in estimates]))

    assert measure_error(after) < 0.7 * measure_error(before)
    assert np.mean([(e.low <= true_scores) & (true_scores <= e.high) for e in after]) >= 0.9
