from dataclasses import replace

import numpy as np
import pytest

import qrelay
from qrelay.data.qrels import Qrels, QrelsKind, Selection
from qrelay.data.runs import Run
from qrelay.estimators import ESTIMATORS
from qrelay.measures import parse_measure
from qrelay.measures.definition import Cutoff, MeasureDefinition
from qrelay.measures.inputs.probabilities import ExpectedScores
from qrelay.measures.registry import MEASURES
from tests.support.sampling import invent_topic


@pytest.fixture
def hits_measure():
    """Register Hits@k, the number of relevant documents in the top k."""

    def score(match, measure):
        return match.hits(measure.min_grade, measure.cutoff).total()

    def expect(ranks, levels, measure):
        return ExpectedScores((ranks > 0) @ levels.sum(axis=1), 1.0 * (ranks > 0))

    MEASURES.append(
        MeasureDefinition("Hits", Cutoff.REQUIRED, plain=score, weighted=score, expected=expect)
    )
    yield
    MEASURES.pop()
    parse_measure.cache_clear()


def test_new_measure_reaches_evaluate(hits_measure):
    grades, runs = {"1": {"a": 1, "b": 1}}, {"r": {"1": {"a": 3, "x": 2, "b": 1}}}
    prels = Qrels(grades, QrelsKind.PRELS, {"1": dict.fromkeys("ab", Selection(1, 0.25))})

    assert qrelay.evaluate(grades, runs, "Hits@2").means == {"r": {"Hits@2": 1}}
    assert qrelay.evaluate(prels, runs, "Hits@2").means == {"r": {"Hits@2": 4}}


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_new_measure_reaches_every_estimator(hits_measure, estimator):
    topic = invent_topic(0)
    expected = ((topic.pool.ranks > 0) & (topic.pool.ranks <= 5) & topic.relevant).sum(axis=1)

    assert ESTIMATORS[estimator].estimate([topic], "Hits@5").value == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["RR", "R@5", "RBP", "RBP(rel=1)", "AP@5", "nDCG"])
@pytest.mark.parametrize("min_grade", [1, 2])
def test_judged_estimator_agrees_with_evaluate(measure, min_grade):
    topic = replace(invent_topic(1), min_grade=min_grade)
    qrels = {"1": dict(zip(topic.pool.documents, topic.grades.tolist(), strict=True))}
    runs = [Run.from_ranks(str(row), {"1": topic.pool.document_ranks(row)}) for row in range(5)]

    means = qrelay.evaluate(qrels, runs, measure, min_grade).means

    expected = np.array([by[measure] for by in means.values()])
    assert ESTIMATORS["judged"].estimate([topic], measure).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "uses_grades"), [("AP", False), ("nDCG", True), ("RBP", True), ("RBP(rel=1)", False)]
)
def test_measure_says_whether_its_gains_are_graded(name, uses_grades):
    assert parse_measure(name).uses_grades == uses_grades
    assert parse_measure(name).without_min_grade().uses_grades == uses_grades
