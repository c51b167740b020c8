from dataclasses import replace

import numpy as np
import pytest

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.sampling.draw import ap_prior, cut_buckets
from qrelay.sampling.inclusion import find_inclusion
from qrelay.sampling.owed import is_sample_complete
from tests.support.sampling import (
    extend_topic,
    invent_topic,
    judge_topic,
    list_prels,
    open_topic,
    pool_of,
)

TRUTH = invent_topic(1, runs=3, documents=30, length=14)
SIZE = len(TRUTH.pool)
DRAWS = 1500


def weights_over_many_samples(
    strategy, target, grades=TRUTH.grades, stop_after=None, extension=0, **fields
):
    """Draw many samples. Return samples by documents: 1/pi, or 0 for a document left out."""
    rows = []
    for seed in range(DRAWS):
        topic = open_topic(TRUTH, strategy, target, seed, **fields)
        if extension:
            topic = extend_topic(judge_topic(topic, strategy, grades), extension, seed)
        pi = find_inclusion(judge_topic(topic, strategy, grades, stop_after)).pi
        rows.append(np.divide(1, pi, out=np.zeros(SIZE), where=pi > 0))
    return np.array(rows)


def assert_each_document_counts_once_on_average(weights):
    for counts in (weights, weights.mean(axis=1, keepdims=True)):
        error = counts.std(axis=0) / np.sqrt(len(counts))
        assert (abs(counts.mean(axis=0) - 1) <= 4 * error + 1e-9).all()


@pytest.mark.parametrize("stop_after", [None, 3, 1])
def test_stated_inclusion_probabilities_are_the_true_ones(stop_after):
    weights = weights_over_many_samples("statap", 6, stop_after=stop_after)

    stated = 1 / weights.max(axis=0)
    assert np.allclose((weights * stated)[weights > 0], 1)
    assert stated.sum() == pytest.approx(stop_after or 6)
    assert_each_document_counts_once_on_average(weights)


def test_documents_that_cannot_be_judged_are_replaced_and_bias_nothing():
    grades = np.where(np.arange(SIZE) % 4 == 0, None, TRUTH.grades)

    weights = weights_over_many_samples("statap", 6, grades)

    is_judgeable = np.arange(SIZE) % 4 > 0
    assert not weights[:, ~is_judgeable].any()
    assert ((weights > 0).sum(axis=1) == 6).mean() > 0.9
    assert_each_document_counts_once_on_average(weights[:, is_judgeable])


def test_imported_grades_cost_nothing_and_bias_nothing():
    imported = np.arange(SIZE) % 4 == 0
    grades = np.where(imported, TRUTH.grades, UNJUDGED).astype(np.int16)
    fields = {"imported": tuple(np.flatnonzero(imported))}
    rows = []
    for seed in range(DRAWS):
        topic = replace(open_topic(TRUTH, "statap", 6, seed, **fields), grades=grades)
        topic = judge_topic(topic, "statap", TRUTH.grades)
        assert len(topic.asked) == 6
        pi = find_inclusion(topic).pi
        rows.append(np.divide(1, pi, out=np.zeros(SIZE), where=pi > 0))

    assert (np.array(rows)[:, imported] == 1).all()
    assert_each_document_counts_once_on_average(np.array(rows))


def test_duplicates_are_asked_for_once_and_represent_only_themselves():
    duplicates = np.arange(SIZE) // 2

    weights = weights_over_many_samples("statap", 6, duplicates=duplicates)
    topic = judge_topic(
        open_topic(TRUTH, "statap", 6, duplicates=duplicates), "statap", TRUTH.grades
    )

    assert len(set(duplicates[list(topic.asked)])) == 6
    assert weights.mean() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("target", [6, 7])
def test_million_query_counts_each_document_once_on_average(target):
    assert_each_document_counts_once_on_average(weights_over_many_samples("million-query", target))


def test_documents_come_in_draw_order():
    topic = judge_topic(open_topic(TRUTH, "statap", 6), "statap", TRUTH.grades)

    assert list(topic.asked) == list(topic.sample.documents[:6])


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
@pytest.mark.parametrize("target", [SIZE, SIZE + 50])
def test_target_as_large_as_the_pool_is_a_census(strategy, target):
    topic = judge_topic(open_topic(TRUTH, strategy, target), strategy, TRUTH.grades)

    assert [prel.pi for prel in list_prels(topic)] == [1] * SIZE


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_adaptive_top_up_changes_no_prel_even_if_it_picks_the_next_draws(strategy):
    topic = judge_topic(open_topic(TRUTH, strategy, 6), strategy, TRUTH.grades)

    topped_up = judge_topic(replace(topic, target=10), strategy, TRUTH.grades)

    assert len(topped_up.asked) == 10
    assert list_prels(topped_up) == list_prels(topic)


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_late_run_changes_no_prel_and_its_own_documents_count_for_themselves(strategy):
    topic = judge_topic(open_topic(TRUTH, strategy, 10), strategy, TRUTH.grades)
    ranks = np.vstack([np.pad(topic.pool.ranks, ((0, 0), (0, 1))), np.arange(SIZE + 1, 0, -1)])
    pool = Pool((*topic.pool.documents, "late"), ranks.astype(np.uint16), topic.pool.depth)

    grown = replace(topic, pool=pool, grades=np.append(topic.grades, UNJUDGED))

    assert list_prels(grown) == list_prels(topic)
    assert list_prels(grown.with_answer(SIZE, 1)) == [*list_prels(topic), ("late", 1, 0, 1)]


def test_prior_is_the_mean_of_the_rank_weights():
    pool = replace(pool_of("ab", "bc"), depth=2)

    assert ap_prior(pool) == pytest.approx([5 / 16, 8 / 16, 3 / 16])


def test_short_last_bucket_joins_the_one_before():
    buckets, weights = cut_buckets(pool_of("abcdefgh"), 3)

    assert [bucket.tolist() for bucket in buckets] == [[0, 1, 2], [3, 4, 5, 6, 7]]
    assert weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_extended_sample_counts_each_document_once_on_average(strategy):
    weights = weights_over_many_samples(strategy, 4, extension=6)

    assert ((weights > 0).sum(axis=1) == 10).all()
    assert_each_document_counts_once_on_average(weights)


def test_an_extension_replaces_what_cannot_be_judged_and_biases_nothing():
    is_judgeable = np.arange(SIZE) % 4 > 0

    weights = weights_over_many_samples(
        "statap", 4, np.where(is_judgeable, TRUTH.grades, None), extension=6
    )

    assert ((weights > 0).sum(axis=1) == 10).mean() > 0.99
    assert weights[:, is_judgeable].mean() == pytest.approx(1, abs=0.03)


def test_an_extension_made_in_steps_is_as_valid_as_one_made_at_once():
    truth, rows = invent_topic(2, runs=10, documents=150, length=60), []
    for seed in range(150):
        topic = judge_topic(open_topic(truth, "statap", 4, seed), "statap", truth.grades)
        for count in (2, 30):
            topic = judge_topic(extend_topic(topic, count, seed), "statap", truth.grades)
        rows.append([sum(1 / prel.pi for prel in list_prels(topic)) / len(truth.pool)])

    assert_each_document_counts_once_on_average(np.array(rows))


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_extensions_change_no_draw_and_can_reach_a_census(strategy):
    topic = first = judge_topic(open_topic(TRUTH, strategy, 2), strategy, TRUTH.grades)

    for count in (5, SIZE - 8, 1):
        before, topic = topic.sample, extend_topic(topic, count)
        assert not is_sample_complete(topic)
        assert list_prels(topic) == list_prels(replace(topic, sample=before))
        topic = judge_topic(topic, strategy, TRUTH.grades)

        assert is_sample_complete(topic)
        assert len(list_prels(topic)) == topic.target
        old = before.extension.rank_values
        assert topic.sample.extension.rank_values[: len(old)] == old
    assert replace(topic.sample, extension=first.sample.extension) == first.sample
    assert [prel.pi for prel in list_prels(topic)] == [1] * SIZE
