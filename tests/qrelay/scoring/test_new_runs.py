"""Runs that are scored from a release, or by the relevance model from qrels."""

import numpy as np
import pytest

import qrelay
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.estimators.new_runs import JudgedPools
from qrelay.measures import parse_measure
from qrelay.parameters import DEFAULT_PARAMETERS
from qrelay.releases.release import Release
from qrelay.scoring.released import score_by_release
from tests.support.files import write, zipped
from tests.support.releases import make_files, make_runs, make_topic

QRELS = {topic: {"a": 1, "b": 0, "d": 2} for topic in "12"}
POOL = make_runs(first="abcd", second="dbe")


@pytest.fixture
def release(tmp_path):
    return write(tmp_path, zipped(make_files()), "release.zip")


def test_a_run_is_recognised_by_its_rankings_and_not_by_its_name(release):
    results = qrelay.evaluate(release, make_runs(renamed="dbe", second="bde", first="abcdx"))

    assert results.means["renamed"] == {"AP": 0.6}
    assert results.intervals["renamed"] == {"AP": (0.5, 0.7)}
    assert results.by_topic["renamed"] == {"AP": {"1": 0.5, "2": 0.7}}
    assert results.unpooled == {"renamed": 0, "second": 0, "first": pytest.approx(12 / 137)}
    assert {results.means[run]["AP"] for run in ("first", "second")}.isdisjoint({0.2, 0.6})


@pytest.mark.parametrize("source", ["release", "qrels", "qrels and pool"])
def test_a_run_gets_one_number_whatever_is_scored_with_it(release, source):
    def score(measures, **lists):
        if source == "release":
            return qrelay.evaluate(release, make_runs(**lists), measures)
        pool = POOL if "pool" in source else ()
        return qrelay.evaluate(QRELS, make_runs(**lists), measures, estimator="model", pool=pool)

    alone = score("AP", new="xaby")
    together = score(["nDCG@3", "AP", "P(rel=2)@2"], other="yzad", own="abcd", new="xaby")

    assert alone.means["new"]["AP"] == together.means["new"]["AP"]
    assert alone.intervals["new"]["AP"] == together.intervals["new"]["AP"]


def test_a_release_and_qrels_with_its_pool_give_a_new_run_the_same_score(release):
    runs = make_runs(new="xaby")

    by_qrels = qrelay.evaluate(QRELS, runs, "AP", estimator="model", pool=POOL).means["new"]

    assert qrelay.evaluate(release, runs).means["new"] == pytest.approx(by_qrels, abs=1e-3)


def test_unpooled_documents_are_estimated_and_too_many_are_a_warning(release):
    results = qrelay.evaluate(
        release, make_runs(few="xabcde", many="xyza"), ["P@1", "P@10", "Judged@2"]
    )

    low, high = results.intervals["few"]["P@1"]
    assert 0 <= low < results.means["few"]["P@1"] < high <= 1
    assert results.means["few"]["Judged@2"] == 0.5
    few, many = results.notes
    assert "100.0% for P@1, 16.7% for P@10." in few
    assert "cannot be trusted (P@1):" in few
    assert "75.0% for P@10" in many
    assert "cannot be trusted (P@1, P@10):" in many


@pytest.mark.parametrize(
    ("pooled", "doubted"), [(10, {"AP", "AP@1000", "P@100", "R@100"}), (50, {"P@100", "R@100"})]
)
def test_an_unpooled_tail_counts_as_much_as_the_measure_uses_it(pooled, doubted):
    documents = [f"d{rank}" for rank in range(100)]
    pool = make_runs(own=documents[:pooled])
    qrels = {topic: {"d0": 1, "d1": 0} for topic in "12"}
    measures = ["AP", "AP@1000", "P@100", "R@100", "nDCG@10", "RR", "ERR@100", "RBP(p=0.8)"]
    measures.append("Success@5")

    results = qrelay.evaluate(
        qrels, make_runs(new=documents), measures, estimator="model", pool=pool
    )

    shares = results.unpooled_by_measure["new"]
    assert {measure for measure, share in shares.items() if share > 0.3} == doubted
    assert shares["nDCG@10"] == 0
    assert results.unpooled["new"] == shares["P@100"] == (100 - pooled) / 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skip_omitted": True}, "Drop --skip-omitted"),
        ({"pool": POOL}, "Drop --pool"),
        ({"machine_labels": QRELS}, "Drop --machine-labels"),
        ({"min_grade": 3}, "No document is judged with grade 3"),
        ({"measures": "Bpref"}, "Bpref cannot be computed"),
        ({"measures": "alpha_nDCG@5"}, "the release of a diversity campaign"),
        ({"measures": "nsDCG@5"}, "the release of a session campaign"),
        ({"runs": make_runs(other="XYZ")}, "Make its document ids agree"),
        ({"runs": {"other": {"9": {"a": 1}}}}, "shares no topic"),
    ],
)
def test_what_a_release_cannot_score_is_refused(release, options, message):
    with pytest.raises(qrelay.InputError, match=message):
        qrelay.evaluate(release, **{"runs": make_runs(new="xab")} | options)


def test_a_run_that_cannot_be_scored_is_reported_and_the_others_are_scored(release):
    runs = make_runs(stray="XYZ", own="dbe") | {"elsewhere": {"9": {"a": 1}}}

    results = qrelay.evaluate(release, runs)

    assert results.means == {"own": {"AP": 0.6}}
    assert list(results.unscored) == ["stray", "elsewhere"]
    assert results.notes[0].startswith("stray: Not scored. Run stray retrieves no pooled")


@pytest.mark.parametrize("kind", ["diversity", "session"])
def test_only_a_new_runs_imputed_intervals_are_widened(kind):
    subtopics = {topic: {"a": {"1": 1}, "b": {"1": 0}, "d": {"2": 1}} for topic in "12"}
    qrels, measure = {
        "diversity": (Qrels.from_subtopics(subtopics), "alpha_nDCG@5"),
        "session": (Qrels(QRELS, QrelsKind.SESSION, second_grades=QRELS), "nDCG@5"),
    }[kind]
    topics = [make_topic(topic, ["abcd", "dbe"], QRELS[topic]) for topic in "12"]

    def measure_widths(inflation):
        parameters = DEFAULT_PARAMETERS.replace(new_run_inflation=inflation).widen(0.1)
        pools = JudgedPools(topics, parameters=parameters)
        runs = qrelay.read_runs(make_runs(**{"own.RL1": "abcd", "new.RL1": "xbca"}))
        release = Release(pools, ["own.RL1", "own.RL2"], [], qrels)
        results = score_by_release(release, runs, {measure: parse_measure(measure)})
        return np.array([np.ptp(by[measure]) for by in results.intervals.values()])

    assert measure_widths(2) / measure_widths(1) == pytest.approx([1, 2])


def test_with_no_pool_a_document_outside_the_qrels_is_less_likely_to_be_relevant():
    def score(qrels):
        results = qrelay.evaluate(qrels, make_runs(new="xabd"), "P@1", estimator="model")
        assert "--pool" in results.notes[-1]
        return results.means["new"]["P@1"]

    assert score(QRELS) < score({topic: grades | {"x": -1} for topic, grades in QRELS.items()})


def test_a_pool_needs_the_model():
    with pytest.raises(qrelay.InputError, match="Add --estimator model"):
        qrelay.evaluate(QRELS, POOL, pool=POOL)


def test_machine_labels_reach_a_runs_unpooled_documents():
    qrels = {topic: {"a": 1, "b": 0, "c": 1, "d": 0} for topic in "12"}

    def score(label):
        labels = {topic: grades | {"x": label} for topic, grades in qrels.items()}
        runs = make_runs(new="xabcd")
        results = qrelay.evaluate(qrels, runs, "P@1", estimator="model", machine_labels=labels)
        return results.means["new"]["P@1"]

    assert score(1) > score(0)


@pytest.mark.parametrize(
    ("qrels", "lists", "measure", "is_warned"),
    [
        (QRELS, {"x": "axyz"}, "AP", True),
        (QRELS, {"x": "abd"}, "AP", False),
        (QRELS, {"x": "axyz", "y": "abd", "z": "dba"}, "AP", False),
        (QRELS, {"x": "axyz"}, "Bpref", False),
        ({"1": {"a": 1}}, {"x": "axyz"}, "AP", False),
    ],
)
def test_qrels_that_leave_a_typical_runs_top_unjudged_get_a_note(qrels, lists, measure, is_warned):
    notes = qrelay.evaluate(qrels, make_runs(**lists), measure).notes

    assert [note[:28] for note in notes] == ["About 75% of a typical run's"] * is_warned
