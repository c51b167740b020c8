"""Diversity measures, as NIST's `ndeval -c -traditional` computes them.

Only subtopics that have a relevant document count, with equal weight. Each formula gives its
scores as draws by runs.
"""

from collections.abc import Callable

import numpy as np

from qrelay.measures.average_precision import precision_at_hits
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Ints, RankedGrades, ratio
from qrelay.measures.inputs.subtopics import SubtopicJudgments
from qrelay.measures.ndcg import discount

Formula = Callable[[RankedGrades, SubtopicJudgments, Measure], Floats]


def subtopic_recall(hits: RankedGrades, topic: SubtopicJudgments, measure: Measure) -> Floats:
    return topic.average(np.minimum(hits.total(), 1))


def intent_aware_precision(
    hits: RankedGrades, topic: SubtopicJudgments, measure: Measure
) -> Floats:
    return topic.average(hits.total()) / (measure.cutoff or 1)


def intent_aware_ap(hits: RankedGrades, topic: SubtopicJudgments, measure: Measure) -> Floats:
    numerators = hits.total(precision_at_hits(hits.above(), hits.ranks))
    return topic.average(numerators, 1 / np.maximum(topic.relevant_counts, 1))


def alpha_dcg(hits: RankedGrades, topic: SubtopicJudgments, measure: Measure) -> Floats:
    """Compute alpha-DCG (Clarke et al., 2008)."""
    return topic.average(_sum_novelty(hits, discount(hits.ranks), measure))


def intent_aware_err(hits: RankedGrades, topic: SubtopicJudgments, measure: Measure) -> Floats:
    """Compute ERR-IA (Chapelle et al., 2009), relative to covering all subtopics at every rank."""
    ranks = np.arange(1, (measure.cutoff or 1000) + 1)
    maximum = ((1 - measure.alpha) ** (ranks - 1) / ranks).sum()
    return topic.average(_sum_novelty(hits, 1 / hits.ranks, measure)) / maximum


def novelty_rbp(hits: RankedGrades, topic: SubtopicJudgments, measure: Measure) -> Floats:
    """Compute NRBP (Clarke, Kolla and Vechtomova, 2009)."""
    gains = _sum_novelty(hits, _power(measure.beta, hits.ranks - 1), measure)
    return (1 - (1 - measure.alpha) * measure.beta) * topic.average(gains)


def _normalise(formula: Formula) -> Formula:
    def divide_by_ideal(hits: RankedGrades, topic: SubtopicJudgments, measure: Measure) -> Floats:
        ideal = topic.find_ideal_hits(measure.alpha, measure.cutoff)
        return ratio(formula(hits, topic, measure), formula(ideal, topic, measure))

    return divide_by_ideal


def _sum_novelty(hits: RankedGrades, discounts: Floats, measure: Measure) -> Floats:
    """Sum the discounted gains, which shrink by 1 - alpha each time that a subtopic recurs."""
    return hits.total(_power(1 - measure.alpha, hits.above()) * discounts)


def _power(base: float, exponents: Ints) -> Floats:
    """Raise to whole powers through a table, since there are far more hits than ranks."""
    return (base ** np.arange(exponents.max(initial=0) + 1.0)).take(exponents)


_ALPHA, _ALPHA_BETA = ("rel", "alpha"), ("rel", "alpha", "beta")
MEASURES = [
    MeasureDefinition("StRecall", Cutoff.OPTIONAL, ("rel",), ("strec",), diversity=subtopic_recall),
    MeasureDefinition("P_IA", Cutoff.REQUIRED, ("rel",), diversity=intent_aware_precision),
    MeasureDefinition("alpha_nDCG", Cutoff.OPTIONAL, _ALPHA, diversity=_normalise(alpha_dcg)),
    MeasureDefinition("ERR_IA", Cutoff.OPTIONAL, _ALPHA, diversity=intent_aware_err),
    MeasureDefinition("nERR_IA", Cutoff.OPTIONAL, _ALPHA, diversity=_normalise(intent_aware_err)),
    MeasureDefinition("NRBP", Cutoff.NEVER, _ALPHA_BETA, diversity=novelty_rbp),
    MeasureDefinition("nNRBP", Cutoff.NEVER, _ALPHA_BETA, diversity=_normalise(novelty_rbp)),
    MeasureDefinition("AP_IA", Cutoff.NEVER, ("rel",), ("map_ia",), diversity=intent_aware_ap),
]
