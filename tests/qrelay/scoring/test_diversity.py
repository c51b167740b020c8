import pytest

import qrelay

COVERED = {
    "d1": "4", "d3": "1", "d6": "12", "d2": "35", "d8": "146",
    "d5": "1", "d10": "3", "d4": "5", "d9": "24", "d7": "6",
}  # fmt: skip
NDEVAL = {
    "alpha_nDCG@5": 0.695405,
    "alpha_nDCG@10": 0.754904,
    "ERR_IA@1": 1 / 6,
    "ERR_IA@5": 0.344932,
    "ERR_IA@10": 0.377321,
    "nERR_IA@10": 0.618187,
    "P_IA@7": 11 / 42,
    "StRecall@3": 0.5,
    "NRBP": 0.281738,
    "nNRBP": 0.494510,
    "AP_IA": 0.363624,
}


def test_a_worked_example_equals_ndeval():
    # Subtopic 7 has no relevant document, and so does not count.
    grades = {
        document: dict.fromkeys(covered, 2) | {"7": 0} for document, covered in COVERED.items()
    }
    run = {"1": {document: -rank for rank, document in enumerate(COVERED)}}

    results = qrelay.evaluate(qrelay.Qrels.from_subtopics({"1": grades}), {"r": run}, NDEVAL)

    assert results.means["r"] == pytest.approx(NDEVAL, abs=1e-6)


def test_barren_and_omitted_topics_score_zero_and_coverage_needs_no_rule():
    qrels = qrelay.Qrels.from_subtopics({"1": {"a": {"1": 0}}, "2": {"a": {"1": 1, "2": 0}}})

    results = qrelay.evaluate(qrels, {"r": {"1": {"a": 1}}}, [*NDEVAL, "Judged@10"])

    assert results.means["r"] == dict.fromkeys(NDEVAL, 0) | {"Judged@10": 0.5}


def test_web_2012_gives_nists_values(collections):
    folder = collections / "web2012"
    run = folder / "runs" / "indri-ql-cata-filtered.gz"

    (found,) = qrelay.evaluate(folder / "subtopic-qrels.txt", run).means.values()

    expected = [0.353032, 0.278403, 0.193100, 0.582667, 0.241067, 0.072105]
    assert list(found.values()) == pytest.approx(expected, abs=1e-6)
