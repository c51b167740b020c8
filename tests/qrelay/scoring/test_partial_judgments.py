from collections import Counter

import pytest

import qrelay
from qrelay.data.qrels import GradeProbabilities, Qrels, QrelsKind, Selection
from tests.support.files import write


def runs(**lists):
    return {
        name: {"1": {document: -rank for rank, document in enumerate(documents)}}
        for name, documents in lists.items()
    }


def test_stratified_estimates_equal_sample_evals():
    grades = dict(zip("abcdefgh", [2, 0, -1, 1, 0, -1, 1, -1], strict=True))
    strata = {document: "1" if document in "ab" else "2" for document in grades}
    qrels = Qrels({"1": grades}, QrelsKind.STRATIFIED, strata={"1": strata})

    found = qrelay.evaluate(qrels, runs(r="acubdef")).means["r"]

    assert found == pytest.approx({"xinfAP": 0.3867, "infNDCG": 0.7025, "P@10": 0.3}, abs=5e-5)


def test_weighted_map_gives_each_target_an_equal_share():
    grades = {
        topic: {"a": 1} | {f"d{n}": 0 for n in range(size - 1)}
        for topic, size in {"1": 16, "2": 8, "3": 7}.items()
    }
    grades["4"] = {"a": 0}
    draws = {topic: dict.fromkeys(by, Selection(1, 0.5)) for topic, by in grades.items()}

    results = qrelay.evaluate(
        Qrels(grades, QrelsKind.PRELS, draws), runs(r="a"), ["AP", "wMAP", "P@4"]
    )

    assert results.estimator == "statap"
    assert results.means["r"] == pytest.approx({"AP": 1 / 3, "wMAP": 1 / 2, "P@4": 2 / 4 / 3})


@pytest.mark.parametrize(
    ("year", "topics", "expected", "variance"),
    [
        (2007, 1153, [0.696698687, 0.502500952, 0.589519666], 0.000128706),
        (2008, 564, [3.157833647, 0.755405638, 4.875994566], 0.016091872),
    ],
)
def test_real_prels_give_nists_values(collections, year, topics, expected, variance):
    folder = collections / "million-query"
    files = folder / f"prels-{year}.txt", folder / f"made-up-run-{year}.gz"

    results = qrelay.evaluate(*files, ["AP", "Rprec", "P@30"])

    assert len(results.topics) == topics
    assert list(results.means["made-up"].values()) == pytest.approx(expected, abs=1e-9)
    assert results.variances["made-up"] == pytest.approx(variance, abs=1e-9)


def test_the_2008_prels_give_the_tracks_table(collections):
    qrels = qrelay.read_qrels(collections / "million-query" / "prels-2008.txt")
    grades = Counter(grade for by in qrels.grades.values() for grade in by.values())

    assert (grades.total(), grades[1]) == (15_211, 2_932)
    assert Counter(qrels.guess_targets().values()) == {8: 403, 16: 204, 32: 102, 64: 50, 128: 25}


def test_probabilities_give_expected_scores():
    relevant = dict(zip("abcde", [1, 0.5, 0.5, 0, 0.5], strict=True))
    probabilities = {document: GradeProbabilities(p, (p,)) for document, p in relevant.items()}
    qrels = Qrels(
        {"1": dict.fromkeys(relevant, -1)},
        QrelsKind.PROBABILITIES,
        probabilities={"1": probabilities},
    )

    found = qrelay.evaluate(qrels, runs(x="abcd", y="caeb"), ["AP", "P@2"]).means

    assert found["x"] == pytest.approx({"AP": 0.766667, "P@2": 0.75}, abs=1e-6)
    assert found["y"] == pytest.approx({"AP": 0.816667, "P@2": 0.75}, abs=1e-6)


def test_the_model_has_no_uncertainty_only_when_all_is_judged():
    grades = {"a": 1, "b": 0, "c": 2, "d": 0}
    lists = runs(x="abcd", y="dcab")

    full = qrelay.evaluate({"1": grades}, lists, "AP", estimator="model")
    partial = qrelay.evaluate(
        {"1": {"a": 1, "b": 0}}, lists, "AP", estimator="model", machine_labels={"1": grades}
    )

    assert full.means["x"]["AP"] == pytest.approx((1 + 2 / 3) / 2)
    assert full.intervals["x"]["AP"] == pytest.approx(((1 + 2 / 3) / 2,) * 2)
    low, high = partial.intervals["y"]["AP"]
    assert low < partial.means["y"]["AP"] < high


def test_machine_labels_are_refused_as_judgments():
    with pytest.raises(qrelay.InputError, match="--estimator model"):
        qrelay.evaluate({"1": {"a": 1}}, runs(x="a"), machine_labels={"1": {"a": 1}})


def test_probabilities_keep_their_own_least_grade_unless_another_is_asked_for():
    probabilities = {"1": {"a": GradeProbabilities(0.25, (0.75, 0.25))}}
    qrels = Qrels({"1": {"a": -1}}, QrelsKind.PROBABILITIES, probabilities=probabilities)

    found = [qrelay.evaluate(qrels, runs(x="a"), "P@1", grade).means["x"] for grade in (None, 1, 2)]

    assert found == [{"P@1": 0.25}, {"P@1": 0.75}, {"P@1": 0.25}]


@pytest.mark.parametrize(("probability", "is_explained"), [(0.1, True), (1, False)])
def test_a_statap_mean_above_one_is_explained(tmp_path, probability, is_explained):
    prels = write(tmp_path, f"1 a 1 1 {probability}\n1 b 0 1 0.5\n")

    results = qrelay.evaluate(prels, {"x": {"1": {"a": 2, "b": 1}}}, "P@1")

    assert results.means["x"]["P@1"] == pytest.approx(1 / probability)
    assert any("can exceed 1" in note for note in results.notes) == is_explained
