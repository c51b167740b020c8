"""Binary preference (Buckley and Voorhees, 2004), which ignores unjudged documents."""

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio


def score(match: Match, measure: Measure) -> Floats:
    retrieved, relevant = match.retrieved, match.count_relevant(measure.min_grade)
    is_hit = retrieved.grades >= measure.min_grade
    nonrelevant = match.ideal.total(match.ideal.grades >= 0) - relevant
    nonrelevant_above = retrieved.above((retrieved.grades >= 0) & ~is_hit)
    penalty = ratio(
        np.minimum(nonrelevant_above, relevant[retrieved.lists]),
        np.minimum(nonrelevant, relevant)[retrieved.lists],
    )
    return ratio(retrieved.total(is_hit * (1 - penalty)), relevant)


BPREF = MeasureDefinition(
    "Bpref",
    Cutoff.NEVER,
    parameters=("rel",),
    trec_eval_name="bpref",
    plain=score,
    needs_nonrelevant=True,
)
