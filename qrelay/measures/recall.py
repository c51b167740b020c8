"""Recall at a cutoff (R@k)."""

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks


def score(match: Match, measure: Measure) -> Floats:
    hits = match.hits(measure.min_grade, measure.cutoff)
    return ratio(hits.total(), match.count_relevant(measure.min_grade))


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    relevant, retrieved = levels.sum(axis=1), 1.0 * (ranks > 0)
    return ExpectedScores(retrieved @ relevant, retrieved).divide(relevant.sum(), 1)


RECALL = MeasureDefinition(
    "R",
    Cutoff.REQUIRED,
    parameters=("rel",),
    trec_eval_cutoff_name="recall",
    plain=score,
    expected=expect,
    divides_by_relevant=True,
)
