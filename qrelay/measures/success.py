"""Success at a cutoff (Success@k): whether the top k has a relevant document."""

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match


def score(match: Match, measure: Measure) -> Floats:
    return np.minimum(match.hits(measure.min_grade, measure.cutoff).total(), 1)


SUCCESS = MeasureDefinition(
    "Success", Cutoff.REQUIRED, parameters=("rel",), trec_eval_cutoff_name="success", plain=score
)
