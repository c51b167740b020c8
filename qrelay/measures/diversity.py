"""Diversity measures, as NIST's `ndeval -c -traditional` computes them.

Only subtopics that have a relevant document count, with equal weight.
"""

from collections.abc import Callable

import numpy as np

from qrelay.measures.average_precision import precision_at_hits
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats
from qrelay.measures.inputs.subtopics import Coverage, SubtopicJudgments
from qrelay.measures.ndcg import discount

Formula = Callable[[Coverage, SubtopicJudgments, Measure], float]


def subtopic_recall(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
    return coverage.any(axis=0).mean()


def intent_aware_precision(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
    return coverage.sum(axis=0).mean() / (measure.cutoff or 1)


def intent_aware_ap(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
    precisions = precision_at_hits(_covered_above(coverage), _ranks(coverage)[:, None])
    return ((coverage * precisions).sum(axis=0) / topic.relevant.sum(axis=0)).mean()


def alpha_dcg(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
    """Compute alpha-DCG (Clarke et al., 2008)."""
    return (_novelty_gains(coverage, measure) * discount(_ranks(coverage))).sum()


def intent_aware_err(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
    """Compute ERR-IA (Chapelle et al., 2009), relative to covering all subtopics at every rank."""
    ranks = np.arange(1, (measure.cutoff or 1000) + 1)
    maximum = ((1 - measure.alpha) ** (ranks - 1) / ranks).sum()
    return (_novelty_gains(coverage, measure) / _ranks(coverage)).sum() / maximum


def novelty_rbp(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
    """Compute NRBP (Clarke, Kolla and Vechtomova, 2009)."""
    gains = _novelty_gains(coverage, measure) * measure.beta ** (_ranks(coverage) - 1)
    return (1 - (1 - measure.alpha) * measure.beta) * gains.sum()


def _normalise(formula: Formula) -> Formula:
    def divide_by_ideal(coverage: Coverage, topic: SubtopicJudgments, measure: Measure) -> float:
        ideal = topic.cover_ideally(measure.alpha, measure.cutoff)
        return formula(coverage, topic, measure) / formula(ideal, topic, measure)

    return divide_by_ideal


def _novelty_gains(coverage: Coverage, measure: Measure) -> Floats:
    """Compute each rank's gain, which shrinks by 1 - alpha each time that a subtopic recurs."""
    return (coverage * (1 - measure.alpha) ** _covered_above(coverage)).mean(axis=1)


def _covered_above(coverage: Coverage) -> Floats:
    return coverage.cumsum(axis=0) - coverage


def _ranks(coverage: Coverage) -> Floats:
    return np.arange(1.0, len(coverage) + 1)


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
