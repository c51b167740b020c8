"""A local search that changes a few inferred grades, to remove the error that whole draws leave."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from qrelay.data.probabilities import Probabilities
from qrelay.estimators.expected import expect, list_gains
from qrelay.measures import Measure
from qrelay.measures.inputs.matches import Floats
from qrelay.measures.inputs.probabilities import PoolRanks

Grades = NDArray[np.int16]

# A document may be given a grade only if this share of the draws gave it that grade.
_LEAST_SHARE = 0.05
# The scores are computed exactly after each round of changes, which follow their gradient.
_ROUNDS, _CHANGES_PER_ROUND = 6, 4


def refine_grades(
    grades: Grades,
    draws: Grades,
    find_error: Callable[[Grades], Floats],
    ranks: PoolRanks,
    measures: Sequence[Measure],
) -> Grades:
    """Change grades while that reduces the squared error, which is measures by runs, flattened."""
    scale = np.arange(max(draws.max(), *(measure.min_grade for measure in measures)) + 1)
    is_plausible = np.array([(draws == grade).mean(axis=0) >= _LEAST_SHARE for grade in scale]).T
    gains = np.array([list_gains(measure, scale) for measure in measures], float)
    error = find_error(grades)
    for _ in range(_ROUNDS):
        reached = (grades[:, None] >= scale[1:]).astype(float)
        certain = Probabilities(reached[:, 0], reached)
        gradient = np.array([expect(str(m), ranks, certain).gradient for m in measures])
        changed = _descend(grades, is_plausible, gains, gradient, error.reshape(len(measures), -1))
        new_error = find_error(changed)
        if new_error @ new_error >= error @ error:
            break
        grades, error = changed, new_error
    return grades


def _descend(
    grades: Grades, is_plausible: NDArray[np.bool_], gains: Floats, gradient: Floats, error: Floats
) -> Grades:
    """Make the best few changes in turn, taking the error as linear in the documents' gains.

    `gains` is measures by grades, and `gradient` measures by runs by documents.
    """
    grades, squares = grades.copy(), np.einsum("mrd,mrd->md", gradient, gradient)
    for _ in range(_CHANGES_PER_ROUND):
        steps = gains[:, None] - gains[:, grades, None]
        slopes = np.einsum("mr,mrd->md", error, gradient)
        effects = (steps * (2 * slopes[:, :, None] + steps * squares[:, :, None])).sum(axis=0)
        effects *= is_plausible
        if effects.min() >= 0:
            break
        document, grade = np.unravel_index(effects.argmin(), effects.shape)
        error = error + steps[:, document, grade, None] * gradient[:, :, document]
        grades[document] = grade
    return grades
