"""Rank-biased precision (Moffat and Zobel, 2008)."""

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks
from qrelay.measures.ndcg import expect_ideal


def score(match: Match, measure: Measure) -> Floats:
    """Compute RBP. A gain is the grade over the topic's highest, or binary if `rel` is set."""
    hits = match.hits(measure.min_grade, measure.cutoff)
    top_grades = match.ideal.total(match.ideal.grades * (match.ideal.ranks == 1))
    gains = hits.grades / top_grades[hits.lists] if measure.uses_grades else 1
    return (1 - measure.p) * hits.total(gains * measure.p ** (hits.ranks - 1.0))


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    """Compute expected RBP. The topic's highest grade is the ideal DCG at rank 1."""
    by_rank = (1 - measure.p) * measure.p ** np.arange(int(ranks.max(initial=0)))
    weights = np.append(0, by_rank).take(ranks)
    total = ExpectedScores(weights @ levels.sum(axis=1), weights)
    return total.divide(*expect_ideal(levels, 1)) if measure.uses_grades else total


RBP = MeasureDefinition(
    "RBP", Cutoff.OPTIONAL, parameters=("rel", "p"), plain=score, expected=expect, is_graded=True
)
