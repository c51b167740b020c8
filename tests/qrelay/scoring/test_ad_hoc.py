import csv

import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st

import qrelay
from qrelay.measures import parse_measure

SHARED = {
    "AP": "map",
    "AP@3": "map_cut_3",
    "P@5": "P_5",
    "R@4": "recall_4",
    "Rprec": "Rprec",
    "RR": "recip_rank",
    "nDCG": "ndcg",
    "nDCG@3": "ndcg_cut_3",
    "Bpref": "bpref",
    "infAP": "infAP",
}
documents = st.sampled_from([*"abcdefgé", "a1", "a10", "longer-than-a-word", "x" * 400])
topics = st.sampled_from("123")
# pytrec_eval crashes on a topic whose every grade is negative.
grades = st.dictionaries(documents, st.integers(-1, 3)).map(lambda by: by | {"z": 0})
scores = st.dictionaries(documents, st.integers(-3, 3).map(lambda n: n / 2), min_size=1)


def ranked(*documents):
    return {document: -rank for rank, document in enumerate(documents)}


def means(grades, run, *measures, **options):
    return qrelay.evaluate({"1": grades}, {"r": {"1": run}}, measures, **options).means["r"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(topics, grades), st.dictionaries(topics, scores), st.integers(1, 3))
def test_every_shared_measure_agrees_with_pytrec_eval(qrels, run, min_grade):
    qrels, run = {"1": {"a": 1}} | qrels, {"1": {"b": 1.0}} | run
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(SHARED.values()), min_grade).evaluate(run)

    for measure, name in SHARED.items():
        ours = qrelay.evaluate(qrels, {"r": run}, measure, min_grade).by_topic["r"][measure]
        expected = {topic: theirs[topic][name] if topic in run else 0 for topic in qrels}
        assert ours == pytest.approx(expected, abs=1e-9), measure


def test_rbp_has_graded_gains_unless_a_threshold_is_set():
    found = means({"a": 2, "c": 1}, ranked("a", "b", "c"), "RBP", "RBP(rel=1,p=0.5)", "RBP@2")

    assert list(found.values()) == pytest.approx([0.1 * (1 + 0.81 / 2), 0.5 * 1.25, 0.1])


def test_judged_is_a_share_of_what_was_retrieved():
    found = means({"a": 0, "b": -1, "c": -2}, ranked(*"abcd"), "Judged@1", "Judged@10")

    assert found == {"Judged@1": 1, "Judged@10": 0.5}


def test_a_measure_may_set_its_own_threshold():
    found = means({"a": 1, "b": 2}, ranked("a", "b"), "RR", "RR(rel=1)", "RR@1", min_grade=2)

    assert found == {"RR": 0.5, "RR(rel=1)": 1, "RR@1": 0}


def test_an_omitted_topic_scores_zero_unless_it_is_skipped():
    qrels, runs = {"1": {"a": 1}, "2": {"a": 1}}, {"r": {"1": {"a": 1}, "3": {"a": 1}}}

    results = qrelay.evaluate(qrels, runs, "AP")

    assert results.means == {"r": {"AP": 0.5}}
    assert results.notes == ["r: Missing, and scored 0: 1 judged topic (2)."]
    assert qrelay.evaluate(qrels, runs, "AP", skip_omitted=True).means == {"r": {"AP": 1}}


@pytest.mark.parametrize(
    ("text", "name"),
    [("map", "AP"), ("ndcg_cut.10", "nDCG@10"), ("P_5", "P@5"), ("ERR-IA@20", "ERR_IA@20")],
)
def test_other_tools_names_are_understood(text, name):
    assert str(parse_measure(text)) == name


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("F1", "There is no measure 'F1'"),
        ("bperf", "Did you mean Bpref"),
        ("R", "needs a cutoff"),
        ("Rprec@5", "takes no cutoff"),
        ("RBP(p=2)", "between 0 and 1"),
        ("nDCG(rel=2)", "no setting 'rel'"),
        ("xinfAP", "cannot be computed from qrels"),
        ("NRBP", "needs subtopic qrels"),
    ],
)
def test_a_measure_that_cannot_be_given_is_refused(measure, message):
    with pytest.raises(qrelay.InputError, match=message):
        means({"a": 1}, ranked("a"), measure)


def test_robust_2003_runs_give_their_published_map(collections):
    folder = collections / "robust03"
    rows = csv.DictReader((folder / "teams.tsv").read_text().splitlines(), delimiter="\t")

    results = qrelay.evaluate(folder / "qrels.txt", folder / "runs", "AP")

    assert {run: round(by["AP"], 4) for run, by in results.means.items()} == {
        row["run"]: float(row["official_map"]) for row in rows
    }
