"""Each run's expected score on one topic, from each document's probability of relevance.

With every document judged, the scores are trec_eval's.
"""

import numpy as np
from numpy.typing import NDArray

from qrelay.data.probabilities import Probabilities
from qrelay.measures import Measure, parse_measure, require_form
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks

Floats = NDArray[np.floating]


def expect(measure: str, ranks: PoolRanks, probabilities: Probabilities) -> ExpectedScores:
    """Compute a measure's expected scores and their gradient. `ranks` is runs by documents."""
    parsed = parse_measure(measure)
    formula = require_form(parsed, "expected", "probabilities of relevance")
    if parsed.cutoff:
        ranks = np.where(ranks <= parsed.cutoff, ranks, 0)
    return formula(ranks, _select_levels(parsed, probabilities), parsed)


def list_gains(measure: Measure, grades: NDArray[np.integer]) -> Floats:
    """List the gain of each grade: what the gradient of an expected score is taken against."""
    gains = measure.definition.gain(grades) if measure.uses_grades else grades >= measure.min_grade
    return gains.astype(float)


def _select_levels(measure: Measure, probabilities: Probabilities) -> Floats:
    """Select each document's probability of reaching each grade that the measure counts."""
    if measure.uses_grades:
        return probabilities.at_least
    if measure.rel:
        return probabilities.at_least[:, measure.rel - 1 : measure.rel]
    return probabilities.relevant[:, None]
