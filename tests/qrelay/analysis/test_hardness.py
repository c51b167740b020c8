import numpy as np
import pytest
from scipy.stats import entropy, kendalltau, pearsonr

from qrelay.analysis.hardness import topic_hardness
from qrelay.analysis.hardness_study import study_hardness
from qrelay.data.pools import Pool


def pool_of(*rankings):
    documents = sorted({document for ranking in rankings for document in ranking})
    ranks = [[ranking.find(document) + 1 for document in documents] for ranking in rankings]
    return Pool(tuple(documents), np.array(ranks, np.uint16))


def test_hardness_is_the_mean_divergence_of_the_runs_from_their_mean():
    # Ranks weigh (1 + 1/r + ... + 1/Z) / 2Z.
    runs = np.array([[17 / 36, 11 / 36, 8 / 36], [3 / 8, 0, 5 / 8]])

    expected = np.mean([entropy(run, runs.mean(axis=0)) for run in runs])

    assert topic_hardness(pool_of("abc", "ca")) == pytest.approx(expected)


def test_hardness_runs_from_zero_to_the_log_of_the_number_of_runs():
    assert topic_hardness(pool_of("abc", "abc", "abc")) == 0
    assert topic_hardness(pool_of("ab", "cd", "ef")) == pytest.approx(np.log(3))


def test_ranks_past_twenty_do_not_count():
    top = "abcdefghijklmnopqrst"

    assert topic_hardness(pool_of(top + "uvw", top + "xyz")) == 0


def test_a_run_that_omits_the_topic_is_left_out():
    assert topic_hardness(pool_of("ab", "bc", "")) == topic_hardness(pool_of("ab", "bc"))
    assert topic_hardness(pool_of("", "")) == 0


def test_study_correlates_hardness_with_low_scores_for_each_number_of_runs():
    rng = np.random.default_rng(0)
    pools = [
        pool_of(*("".join(rng.permutation(list("abcdefghijkl"[:size]))[:3]) for _ in range(7)))
        for size in range(3, 13)
    ]
    scores = np.linspace(0.9, 0.1, 10)[:, None] + rng.normal(0, 0.05, (10, 7))
    hardness, median = list(map(topic_hardness, pools)), np.median(scores, axis=1)

    study = study_hardness(pools, scores, rng)

    found = {(row.runs, row.against): row[2:] for row in study.correlations}
    assert {runs for runs, _ in found} == {2, 5, 7}
    assert found[7, "median"] == pytest.approx(
        (-pearsonr(hardness, median).statistic, -kendalltau(hardness, median).statistic)
    )
    assert found[7, "mean"][0] > found[2, "mean"][0] > 0


def test_study_gives_no_correlation_where_scores_never_vary():
    pools = [pool_of("ab", "ab"), pool_of("ab", "cd")]

    study = study_hardness(pools, np.zeros((2, 2)), np.random.default_rng(0))

    assert {row[2:] for row in study.correlations} == {(None, None)}
