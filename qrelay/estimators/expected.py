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
    return formula(ranks, gain_levels(parsed, probabilities), parsed)


def needs_grades(measure: Measure) -> bool:
    """Say whether a measure needs more than relevance at the topic's own minimum grade."""
    return measure.uses_grades or measure.rel is not None


def gain_levels(measure: Measure, probabilities: Probabilities) -> Floats:
    """Give each document's probability of each level. Its gain is the number that it reaches."""
    if measure.uses_grades:
        return probabilities.at_least
    if measure.rel:
        return probabilities.at_least[:, measure.rel - 1 : measure.rel]
    return probabilities.relevant[:, None]
