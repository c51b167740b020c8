import numpy as np
import pytest

from benchmarks.imputed_measures import CASES, replay_case
from qrelay import evaluate
from qrelay.imputation import estimate_by_imputation
from qrelay.imputation.estimates import fit_imputer
from qrelay.measures import parse_measure
from qrelay.parameters import DEFAULT_PARAMETERS


def estimate(collection, count, rows=None):
    rows = rows or collection.rows
    return estimate_by_imputation(
        collection.judge(count), collection.topics, rows, collection.measures
    )


def list_errors(collection, estimates, measure):
    truth = evaluate(collection.judge(), collection.runs, measure).means
    runs, estimate = estimates[measure]
    return estimate.value - [truth[run][measure] for run in runs]


def test_fully_judged_pool_gives_the_exact_scores_and_no_interval(collection):
    estimates = estimate(collection, None)

    for measure in collection.measures:
        assert list_errors(collection, estimates, measure) == pytest.approx(0, abs=1e-12)
        assert estimates[measure].estimate.high == pytest.approx(estimates[measure].estimate.low)


def test_estimates_beat_the_judgments_alone_and_narrow_with_more_of_them(collection):
    few, many = estimate(collection, 10), estimate(collection, 25)
    truth, judged = (evaluate(collection.judge(n), collection.runs).means for n in (None, 10))

    errors = np.concatenate([list_errors(collection, few, m) for m in collection.measures])
    judged_errors = [judged[run][m] - truth[run][m] for run in truth for m in truth[run]]
    assert np.linalg.norm(errors) < 0.75 * np.linalg.norm(judged_errors)
    for measure in collection.measures:
        wide, narrow = (e[measure].estimate.high - e[measure].estimate.value for e in (few, many))
        assert 0 < narrow.mean() < wide.mean() < 0.15


def test_run_gets_the_same_estimate_whichever_others_are_scored(collection):
    together = estimate(collection, 10)
    alone = estimate(collection, 10, {"s1.RL1": 3, "s1.RL3": 5})

    for measure in collection.measures:
        assert alone[measure].runs[-1] == together[measure].runs[-1] == "s1.RL3"
        assert alone[measure].estimate.value[-1] == pytest.approx(
            together[measure].estimate.value[-1]
        )


def test_scores_of_a_draw_are_those_of_its_qrels(collection):
    imputer = fit_imputer(collection.judge(10), collection.topics[:2], 1, DEFAULT_PARAMETERS)
    measures = list(map(parse_measure, collection.measures))
    tables = imputer.score_draws(collection.rows, measures)
    draws = next(imputer.draw())

    for index in (0, 7, imputer.draw_count - 1):
        qrels = imputer.build_qrels(imputer.model.topics[0], draws, index)
        means = evaluate(qrels, collection.runs, collection.measures).means
        for measure, table in zip(collection.measures, tables, strict=True):
            expected = [by[measure] for by in means.values() if measure in by]
            assert table[0, index] == pytest.approx(expected)


def test_campaign_that_found_nothing_relevant_has_estimates(collection):
    qrels = collection.judge(1)
    for table in (qrels.grades, qrels.second_grades):
        table.update({t: dict.fromkeys(by, 0) for t, by in table.items()})
    qrels.subtopics.update({t: {d: {"1": 0} for d in by} for t, by in qrels.subtopics.items()})

    estimates = estimate_by_imputation(
        qrels, collection.topics, collection.rows, collection.measures
    )

    for _, each in estimates.values():
        assert ((each.low <= each.value) & (each.value < each.high)).all()


@pytest.mark.parametrize("name", CASES)
def test_intervals_hold_in_replays_of_real_judgments(collections, name):
    build, folder = CASES[name]
    # One campaign's runs err together, so its coverage alone says little.
    cases = [build(collections / folder, np.random.default_rng(seed)) for seed in range(3)]

    replays = (replay_case(case, "depth", seed=0, budgets=(8, 32)) for case in cases)
    held = [figures.is_held for replayed in replays for *_, figures in replayed]

    assert np.mean(held) >= 0.9
