"""Precision at a cutoff (P@k). It divides by k, however short the list."""

from qrelay.data.runs import DocumentRanks
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks
from qrelay.measures.inputs.strata import StratifiedTopic, smoothed_precision


def score(match: Match, measure: Measure) -> Floats:
    return match.hits(measure.min_grade, measure.cutoff).total() / (measure.cutoff or 1)


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    gradient = (ranks > 0) / (measure.cutoff or 1)
    return ExpectedScores(gradient @ levels.sum(axis=1), gradient)


def score_stratified(topic: StratifiedTopic, listed: DocumentRanks, measure: Measure) -> float:
    _, places = topic.locate(listed, measure.cutoff)
    members, grades = topic.members[places], topic.grades[places]
    hits, sampled = members[grades >= measure.min_grade], members[grades >= 0]
    precisions = smoothed_precision(hits.sum(axis=0), sampled.sum(axis=0))
    return float(members.sum(axis=0) @ precisions / (measure.cutoff or 1))


PRECISION = MeasureDefinition(
    "P",
    Cutoff.REQUIRED,
    parameters=("rel",),
    aliases=("precision",),
    trec_eval_cutoff_name="P",
    plain=score,
    weighted=score,
    expected=expect,
    stratified=score_stratified,
)
