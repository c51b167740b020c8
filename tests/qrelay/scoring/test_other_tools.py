"""The options and measure names of trec_eval and ir_measures, against those tools' values."""

import ir_measures
import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st
from ir_measures import AP, RBP, RR, IPrec, NumRelRet, P, SetF, Success, nDCG

import qrelay
from qrelay.data.qrels import Qrels, QrelsKind, Selection
from qrelay.measures import parse_measure
from tests.support.files import write, zipped
from tests.support.releases import make_files, make_runs

NAMES = [
    *["map", "Rprec", "bpref", "recip_rank", "ndcg", "infAP", "num_ret", "num_rel_ret", "num_q"],
    *["set_P", "set_recall", "set_F", "set_map", "set_relative_P", "iprec_at_recall"],
    *["P.2,5", "recall.1,4", "map_cut", "ndcg_cut", "success"],
]
QRELS = {topic: {"a": 1, "b": 0, "c": -1, "d": 2} for topic in "12"}
documents = st.sampled_from("abcdefghijkl")
topics = st.sampled_from("123")
# pytrec_eval crashes on a topic whose every grade is negative, and divides by an empty list.
grades = st.dictionaries(documents, st.integers(-1, 3)).map(lambda by: by | {"z": 0})
scores = st.dictionaries(documents, st.integers(0, 4).map(float)).map(lambda by: by | {"z": 9.0})


def means(qrels, listed, *measures, **options):
    return qrelay.evaluate(qrels, make_runs(r=listed), measures, **options).means["r"]


def cut(scored, depth):
    return dict(sorted(scored.items(), key=lambda item: item[::-1], reverse=True)[:depth])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(topics, st.tuples(grades, scores), min_size=1),
    st.integers(1, 3),
    st.booleans(),
    st.none() | st.integers(1, 8),
)
def test_names_and_options_give_trec_evals_values(track, min_grade, judged_only, depth):
    qrels, run = ({topic: pair[side] for topic, pair in track.items()} for side in (0, 1))
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, set(NAMES), min_grade, judged_only)
    theirs = evaluator.evaluate({topic: cut(scored, depth) for topic, scored in run.items()})

    ours = qrelay.evaluate(
        qrels, {"r": run}, NAMES, min_grade, judged_only=judged_only, depth=depth
    ).by_topic["r"]

    for topic, expected in theirs.items():
        assert {name: by[topic] for name, by in ours.items()} == pytest.approx(expected, abs=1e-9)


def test_ir_measures_own_measures_give_its_values(collections):
    folder = collections / "dl19-passage"
    run = qrelay.read_run(min((folder / "runs").iterdir()))
    ranked = {t: {d: -rank for d, rank in run.document_ranks(t).items()} for t in run.topics}
    qrels = qrelay.read_qrels(folder / "qrels.txt").grades
    shared = [Success(rel=3) @ 1, AP(rel=2, judged_only=True), nDCG(judged_only=True) @ 50]
    shared += [P(rel=2) @ 10, RR(rel=3), IPrec @ 0.3, NumRelRet, SetF(rel=2)]
    exponential = nDCG(gains={2: 3, 3: 7}) @ 10
    theirs = ir_measures.calc_aggregate(shared, qrels, ranked)
    theirs[nDCG(dcg="exp-log2") @ 10] = exponential.calc_aggregate(qrels, ranked)

    ours = qrelay.evaluate(qrels, run, theirs).means[run.name]

    assert ours == pytest.approx({str(measure): value for measure, value in theirs.items()})


def test_ir_measures_rbp_keeps_its_own_default_persistence():
    assert means(QRELS, "d", RBP(rel=1)) == {"RBP(rel=1,p=0.8)": pytest.approx(0.2)}
    assert qrelay.evaluate(QRELS, make_runs(r="d"), P @ 2).means == {"r": {"P@2": 0.5}}


def test_counts_are_summed_and_gm_map_is_a_geometric_mean():
    qrels = {"1": {"a": 1, "b": 2}, "2": {"x": 2}, "3": {"a": 2}}

    found = means(qrels, "ab", "num_q", "num_ret", "num_rel", "num_rel_ret", "gm_map", min_grade=2)

    assert list(found.values()) == [3, 4, 3, 1, pytest.approx((0.5 * 1e-5 * 1e-5) ** (1 / 3))]


def test_only_arithmetic_means_are_tested():
    def compare(*measures):
        return qrelay.compare(qrelay.evaluate(QRELS, make_runs(x="ab", y="ba"), measures))

    assert [pair.measure for pair in compare("num_ret", "gm_map", "map")] == ["map"]
    with pytest.raises(qrelay.InputError, match="compares arithmetic means"):
        compare("gm_map")


def test_judged_only_leaves_the_judged_share_and_may_empty_a_list():
    assert means(QRELS, "xcda", "RR", "Judged@4", judged_only=True) == {"RR": 1, "Judged@4": 0.5}
    assert means(QRELS, "xcda", "SetP", judged_only=True, depth=2) == {"SetP": 0}


def test_diversity_measures_and_session_lists_can_be_condensed():
    subtopics = Qrels.from_subtopics({t: {"a": {"1": 1, "2": 0}, "b": {"2": 1}} for t in "12"})
    session = Qrels(QRELS, QrelsKind.SESSION, second_grades=QRELS)

    def score_session(listed, measure, **options):
        return qrelay.evaluate(session, make_runs(**{"s.RL1": listed}), measure, **options).means

    assert means(subtopics, "xayb", "NRBP", judged_only=True) == means(subtopics, "ab", "NRBP")
    assert score_session("xcad", "nDCG", judged_only=True) == score_session("ad", "nDCG")
    assert score_session("ad", "nDCG(dcg='exp-log2')")["s.RL1"].popitem()[1] == pytest.approx(
        score_session("ad", "nDCG")["s.RL1"]["nDCG"]
    )
    with pytest.raises(qrelay.InputError, match="Drop --judged-only"):
        score_session("ad", "nsDCG@5", judged_only=True)


@pytest.fixture(params=["prels", "stratified", "model", "release"])
def estimate(request, tmp_path):
    draws = {topic: dict.fromkeys(by, Selection(1, 0.5)) for topic, by in QRELS.items()}
    strata = {topic: dict.fromkeys(by, "1") for topic, by in QRELS.items()}
    qrels = {
        "prels": Qrels(QRELS, QrelsKind.PRELS, draws),
        "stratified": Qrels(QRELS, QrelsKind.STRATIFIED, strata=strata),
        "model": QRELS,
        "release": write(tmp_path, zipped(make_files()), "release.zip"),
    }[request.param]
    estimator = "model" if request.param == "model" else None
    return lambda *given, **options: means(qrels, *given, estimator=estimator, **options)


def test_every_estimator_scores_a_run_down_to_the_depth(estimate):
    assert estimate("bade", "AP", depth=2) == estimate("ba", "AP") != estimate("bade", "AP")


def test_every_estimator_refuses_what_only_qrels_give(estimate):
    for measure in ["AP(judged_only=True)", "nDCG(dcg='exp-log2')", "gm_map", "num_rel", "set_P"]:
        with pytest.raises(qrelay.InputError, match="cannot be estimated"):
            estimate("abd", measure)
        with pytest.raises(qrelay.InputError, match="cannot be estimated"):
            parse_measure(measure)
    with pytest.raises(qrelay.InputError, match="Drop --judged-only"):
        estimate("abd", "AP", judged_only=True)


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("ndcg_cut(judged_only=True)", "ndcg_cut needs a cutoff"),
        ("P.5,0", "needs a cutoff of 1 or more"),
        ("P@0.5", "needs a cutoff of 1 or more"),
        ("IPrec@2", "needs a recall from 0 to 1"),
        ("all_trec", "does not compute trec_eval's all_trec"),
        ("Rprec_mult.0.2,0.4", "does not compute trec_eval's Rprec_mult"),
        ("nDCG(dcg=ln)", "log2 or exp-log2"),
        ("nDCG(gains={1:1,2:3})", "no setting 'gains'"),
        ("AP(judged_only=2)", "True or False"),
        ("Judged(judged_only=True)@5", "no setting 'judged_only'"),
    ],
)
def test_a_name_that_would_mislead_is_refused(measure, message):
    with pytest.raises(qrelay.InputError, match=message):
        means(QRELS, "a", measure)


@pytest.mark.parametrize("name", ["ndcg_cut", "map_cut"])
def test_a_bare_cut_name_is_never_the_uncut_measure(name):
    with pytest.raises(qrelay.InputError, match="needs a cutoff"):
        parse_measure(name)
