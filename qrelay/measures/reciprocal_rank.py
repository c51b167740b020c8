"""Reciprocal rank (RR) of the first relevant document."""

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks, RankOrder


def score(match: Match, measure: Measure) -> Floats:
    hits = match.hits(measure.min_grade, measure.cutoff)
    return hits.total((hits.above() == 0) / hits.ranks)


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    return expect_cascade(ranks, levels.sum(axis=1))


def expect_cascade(ranks: PoolRanks, stops: Floats) -> ExpectedScores:
    """Compute the expected reciprocal of the rank at which a reader stops.

    `stops` is the probability of stopping at each document, once it is reached.
    """
    order = RankOrder(ranks)
    # Staying just below 1 lets a document's own factor be divided out again.
    listed = order.arrange(np.minimum(stops, 1 - 1e-15))
    reached = np.cumprod(1 - listed, axis=1) / (1 - listed)
    terms = reached * listed / order.ranks
    from_here = terms[:, ::-1].cumsum(axis=1)[:, ::-1]
    below = np.pad(from_here[:, 1:], ((0, 0), (0, 1)))
    gradient = reached / order.ranks - below / (1 - listed)
    return ExpectedScores(from_here[:, 0], order.restore(gradient))


RECIPROCAL_RANK = MeasureDefinition(
    "RR",
    Cutoff.OPTIONAL,
    parameters=("rel",),
    aliases=("mrr",),
    trec_eval_name="recip_rank",
    plain=score,
    expected=expect,
)
