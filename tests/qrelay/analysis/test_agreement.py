import pytest

from qrelay.analysis.agreement import measure_agreement

FIRST = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3]
SECOND = [0, 0, 1, 2, 1, 1, 0, 2, 3, 3, 3, 0]


def test_figures_equal_those_of_scikit_learn_and_the_krippendorff_package():
    agreement = measure_agreement(FIRST, SECOND, min_grade=2)

    assert agreement.kappa == pytest.approx(0.433962264)
    assert agreement.binary_kappa == pytest.approx(0.657142857)
    assert agreement.alpha == pytest.approx(0.501092385)
    assert agreement.same_grade == 7 / 12


def test_confusion_matrix_has_the_first_assessor_in_rows_and_the_whole_scale():
    agreement = measure_agreement([0, 0, 2], [0, 2, 2], scale=[0, 1, 2])

    assert agreement.confusion.tolist() == [[1, 0, 1], [0, 0, 0], [0, 0, 1]]


def test_cannot_judge_is_no_disagreement():
    agreement = measure_agreement([0, 1, None], [0, 1, 1])

    assert (agreement.documents, agreement.kappa, agreement.alpha) == (2, 1, 1)


@pytest.mark.parametrize("grades", [[], [1, 1, 1]])
def test_agreement_beyond_chance_is_undefined_without_two_grades(grades):
    agreement = measure_agreement(grades, grades)

    assert (agreement.kappa, agreement.binary_kappa, agreement.alpha) == (None, None, None)
