"""Interpolated precision (IPrec@r): the highest precision at a recall of r or more."""

import numpy as np

from qrelay.measures.average_precision import precision_at_hits
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match


def score(match: Match, measure: Measure) -> Floats:
    """Compute IPrec. The recall level becomes a number of documents as in trec_eval 9."""
    hits = match.hits(measure.min_grade)
    needed = np.floor(measure.recall * match.count_relevant(measure.min_grade) + 0.9)
    above = hits.above()
    precisions = precision_at_hits(above, hits.ranks) * (above + 1 >= needed[hits.lists])
    highest = np.zeros(hits.list_count)
    np.maximum.at(highest, hits.lists, precisions)
    return highest


INTERPOLATED_PRECISION = MeasureDefinition(
    "IPrec",
    Cutoff.RECALL,
    parameters=("rel",),
    trec_eval_cutoff_name="iprec_at_recall",
    plain=score,
    is_qrels_only=True,
)
