"""Rank-biased precision (Moffat and Zobel, 2008)."""

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match


def score(match: Match, measure: Measure) -> Floats:
    """Compute RBP. A gain is the grade over the topic's highest, or binary if `rel` is set."""
    hits = match.hits(measure.min_grade, measure.cutoff)
    top_grades = match.ideal.total(match.ideal.grades * (match.ideal.ranks == 1))
    gains = hits.grades / top_grades[hits.lists] if measure.uses_grades else 1
    return (1 - measure.p) * hits.total(gains * measure.p ** (hits.ranks - 1.0))


RBP = MeasureDefinition(
    "RBP", Cutoff.OPTIONAL, parameters=("rel", "p"), plain=score, is_graded=True
)
