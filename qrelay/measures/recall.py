"""Recall at a cutoff (R@k)."""

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio


def score(match: Match, measure: Measure) -> Floats:
    hits = match.hits(measure.min_grade, measure.cutoff)
    return ratio(hits.total(), match.count_relevant(measure.min_grade))


RECALL = MeasureDefinition(
    "R",
    Cutoff.REQUIRED,
    parameters=("rel",),
    aliases=("recall",),
    trec_eval_cutoff_name="recall",
    plain=score,
    divides_by_relevant=True,
)
