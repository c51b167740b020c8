"""Success at a cutoff (Success@k): whether the top k has a relevant document."""

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks


def score(match: Match, measure: Measure) -> Floats:
    return np.minimum(match.hits(measure.min_grade, measure.cutoff).total(), 1)


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    """Compute one minus the probability that no listed document is relevant."""
    # Staying just above 0 lets a document's own factor be divided out again.
    misses = np.where(ranks > 0, np.maximum(1 - levels.sum(axis=1, dtype=float), 1e-15), 1)
    failure = misses.prod(axis=1)
    return ExpectedScores(1 - failure, (ranks > 0) * failure[:, None] / misses)


SUCCESS = MeasureDefinition(
    "Success",
    Cutoff.REQUIRED,
    parameters=("rel",),
    trec_eval_cutoff_name="success",
    plain=score,
    expected=expect,
)
