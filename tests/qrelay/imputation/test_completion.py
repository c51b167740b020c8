import numpy as np
import pytest

from qrelay import evaluate
from qrelay.estimators.model import estimate_by_model
from qrelay.formats import read_qrels
from qrelay.formats.writers import qrels_lines
from qrelay.imputation import complete_qrels, estimate_by_imputation
from qrelay.imputation.completion import choose_draws
from qrelay.imputation.imputer import replace_grades
from tests.support.files import write


def test_completed_qrels_keep_the_judgments_and_fill_the_pool(collection, tmp_path):
    judged = collection.judge(10)
    arguments = judged, collection.topics, collection.rows, collection.measures

    first, second = (
        "".join(line for qrels in complete_qrels(*arguments) for line in qrels_lines(qrels))
        for _ in range(2)
    )

    qrels = read_qrels(write(tmp_path, first))
    assert first == second
    assert qrels.without_inferred() == judged
    for topic in collection.topics:
        assert set(qrels.inferred.grades[topic.topic]) == set(topic.pool.documents[10:])


@pytest.mark.parametrize("collection", ["subtopics", "session"], indirect=True)
def test_completed_qrels_get_the_imputed_scores(collection, tmp_path):
    arguments = collection.judge(10), collection.topics, collection.rows, collection.measures

    lines = "".join(line for qrels in complete_qrels(*arguments) for line in qrels_lines(qrels))

    means = evaluate(write(tmp_path, lines), collection.runs).means
    for measure, (runs, estimate) in estimate_by_imputation(*arguments).items():
        assert abs(estimate.value - [means[run][measure] for run in runs]).max() < 0.015


def test_draws_are_chosen_so_that_their_errors_cancel():
    # The draw nearest to 0 in each topic would leave a total of 12.
    errors = np.tile([[1.0], [-2.0]], (12, 1, 1))

    assert errors[range(12), choose_draws(errors)].sum() == 0


@pytest.mark.parametrize("min_grade", [1, 2])
@pytest.mark.parametrize("measure", ["AP", "nDCG@5", "P@10", "R@10", "ERR@10", "RBP(p=0.8)"])
@pytest.mark.parametrize("collection", ["plain"], indirect=True)
def test_any_ad_hoc_measure_gets_the_models_expected_scores(collection, measure, min_grade):
    judged = collection.judge(10)
    topics = [replace_grades(t, judged.grades[t.topic], min_grade) for t in collection.topics]

    completed = complete_qrels(judged, topics, collection.rows, [measure], min_grade)

    grades = {t: by for qrels in completed for t, by in qrels.with_inferred().grades.items()}
    means = evaluate(grades, collection.runs, measure, min_grade).means
    expected = estimate_by_model(topics, measure).value
    assert [by[measure] for by in means.values()] == pytest.approx(expected, abs=0.003)
