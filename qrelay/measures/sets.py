"""Set measures, which ignore the order of the retrieved documents."""

import numpy as np

from qrelay.measures import recall
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio


def set_precision(match: Match, measure: Measure) -> Floats:
    return ratio(match.hits(measure.min_grade).total(), match.lengths)


def set_relative_precision(match: Match, measure: Measure) -> Floats:
    """Compute precision relative to the highest that a set of this size can have."""
    most = np.minimum(match.lengths, match.count_relevant(measure.min_grade))
    return ratio(match.hits(measure.min_grade).total(), most)


def set_f1(match: Match, measure: Measure) -> Floats:
    sizes = match.lengths + match.count_relevant(measure.min_grade)
    return ratio(2 * match.hits(measure.min_grade).total(), sizes)


def set_ap(match: Match, measure: Measure) -> Floats:
    return set_precision(match, measure) * recall.score(match, measure)


MEASURES = [
    MeasureDefinition(
        name, Cutoff.NEVER, ("rel",), trec_eval_name=trec_eval_name, plain=plain, is_qrels_only=True
    )
    for name, trec_eval_name, plain in [
        ("SetP", "set_P", set_precision),
        ("SetRelP", "set_relative_P", set_relative_precision),
        ("SetR", "set_recall", recall.score),
        ("SetF", "set_F", set_f1),
        ("SetAP", "set_map", set_ap),
    ]
]
