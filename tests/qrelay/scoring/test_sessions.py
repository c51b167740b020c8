from math import log, log2

import pytest

import qrelay
from qrelay.data.qrels import Qrels, QrelsKind

FIRST, SECOND = {"a": 2, "b": 1, "c": 0}, {"a": 1, "b": 0, "c": 2}
QRELS = Qrels(
    dict.fromkeys("123", FIRST), QrelsKind.SESSION, second_grades=dict.fromkeys("123", SECOND)
)


def run(*lists):
    return {
        str(topic): {document: -rank for rank, document in enumerate(documents)}
        for topic, documents in enumerate(lists, 1)
    }


def test_each_list_is_graded_against_its_own_query():
    runs = {"s.RL1": run("ba"), "s.RL2": run("ba")}

    found = qrelay.evaluate(QRELS, runs, ["P@2", "nDCG@2"], skip_omitted=True).means

    ideal = 3 + 1 / log2(3)
    assert found["s.RL1"] == pytest.approx({"P@2": 1, "nDCG@2": (1 + 3 / log2(3)) / ideal})
    assert found["s.RL2"] == pytest.approx({"P@2": 0.5, "nDCG@2": 1 / log2(3) / ideal})


def test_session_ndcg_discounts_the_second_list_and_may_penalise_repeats():
    runs = {"s.RL1": run("ba"), "s.RL3": run("ac")}

    results = qrelay.evaluate(QRELS, runs, ["nsDCG@2", "nsDCG_dupes@2"], skip_omitted=True)

    opening, best_opening = 1 + 3 / log2(3), 3 + 1 / log2(3)
    third, fourth = 1 / log2(4) / log(5, 4), 1 / log2(5) / log(5, 4)
    assert results.means["s.RL1"] == {}
    assert results.means["s.RL3"] == pytest.approx(
        {
            "nsDCG@2": (opening + third + 3 * fourth) / (best_opening + 3 * third + fourth),
            "nsDCG_dupes@2": (opening + 3 * fourth) / (best_opening + 3 * third),
        }
    )


def test_the_effect_of_history_is_reported_by_kind():
    results = qrelay.evaluate(QRELS, {"s.RL2": run(*"bbc"), "s.RL3": run(*"ccb")}, "P@1")

    kinds = {"1": "Drifting", "2": "drifting", "3": "specification"}
    effects = qrelay.history_effects(results, kinds, "P@1")

    assert [effect[1:7] for effect in effects] == [
        ("all", 3, 1 / 3, 2 / 3, 2, 1),
        ("drifting", 2, 0, 1, 2, 0),
        ("specification", 1, 1, 0, 0, 1),
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("s", "Which list"), ("s.RL2", "needs the run s.RL1")]
)
def test_a_list_out_of_place_is_refused(name, message):
    with pytest.raises(qrelay.InputError, match=message):
        qrelay.evaluate(QRELS, {name: run("a")})
