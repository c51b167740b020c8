"""Reciprocal rank (RR) of the first relevant document."""

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match


def score(match: Match, measure: Measure) -> Floats:
    hits = match.hits(measure.min_grade, measure.cutoff)
    return hits.total((hits.above() == 0) / hits.ranks)


RECIPROCAL_RANK = MeasureDefinition(
    "RR",
    Cutoff.OPTIONAL,
    parameters=("rel",),
    aliases=("recip_rank", "mrr"),
    trec_eval_name="recip_rank",
    plain=score,
)
