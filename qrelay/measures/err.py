"""Expected reciprocal rank (ERR; Chapelle et al., 2009), as the TREC Web track's gdeval has it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks
from qrelay.measures.reciprocal_rank import expect_cascade

# The top of gdeval's scale. Higher grades count as this.
TOP_GRADE = 4


def stop_probability(grades: NDArray[Any]) -> Floats:
    return (2.0 ** np.clip(grades, 0, TOP_GRADE) - 1) / 2**TOP_GRADE


def score(match: Match, measure: Measure) -> Floats:
    hits = match.hits(1, measure.cutoff)
    stops = stop_probability(hits.grades)
    return hits.total(np.exp(hits.above(np.log1p(-stops))) * stops / hits.ranks)


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    return expect_cascade(ranks, levels @ np.diff(stop_probability(np.arange(levels.shape[1] + 1))))


ERR = MeasureDefinition(
    "ERR", Cutoff.OPTIONAL, plain=score, expected=expect, is_graded=True, gain=stop_probability
)
