"""Judged@k: the share of the retrieved documents that have a judgment."""

import numpy as np

from qrelay.data.qrels import UNJUDGED
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio


def score(match: Match, measure: Measure) -> Floats:
    """Compute the share. Junk, which some tracks grade -2, counts as judged."""
    listed = match.retrieved.top(measure.cutoff)
    lengths = np.minimum(match.lengths, measure.cutoff or np.inf)
    return ratio(listed.total(listed.grades != UNJUDGED), lengths)


JUDGED = MeasureDefinition(
    "Judged", Cutoff.OPTIONAL, plain=score, needs_nonrelevant=True, describes_judgments=True
)
