import numpy as np

from qrelay import evaluate
from qrelay.formats import read_qrels
from qrelay.formats.writers import qrels_lines
from qrelay.imputation import complete_qrels, estimate_by_imputation
from qrelay.imputation.completion import choose_draws
from tests.support.files import write


def test_completed_qrels_keep_the_judgments_fill_the_pool_and_score_as_estimated(
    collection, tmp_path
):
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
    means = evaluate(qrels, collection.runs).means
    for measure, (runs, estimate) in estimate_by_imputation(*arguments).items():
        assert abs(estimate.value - [means[run][measure] for run in runs]).max() < 0.015


def test_draws_are_chosen_so_that_their_errors_cancel():
    # The draw nearest to 0 in each topic would leave a total of 12.
    errors = np.tile([[1.0], [-2.0]], (12, 1, 1))

    assert errors[range(12), choose_draws(errors)].sum() == 0
