"""R-precision: precision at rank R, the number of relevant documents."""

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio


def score(match: Match, measure: Measure) -> Floats:
    """Compute R-precision, rounding an estimated R to the nearest rank.

    A list shorter than that is divided by the unrounded R, as in NIST's statAP script.
    """
    hits, relevant = match.hits(measure.min_grade), match.count_relevant(measure.min_grade)
    cutoffs = np.floor(relevant + 0.5)
    found = hits.total(hits.ranks <= cutoffs[hits.lists])
    return ratio(found, np.where(match.lengths < cutoffs, relevant, cutoffs))


R_PRECISION = MeasureDefinition(
    "Rprec",
    Cutoff.NEVER,
    parameters=("rel",),
    aliases=("r-precision", "r-prec"),
    plain=score,
    weighted=score,
    divides_by_relevant=True,
)
