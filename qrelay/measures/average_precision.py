"""Average precision (AP), and its variants for sampled judgments."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import DocumentRanks
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, ratio
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks, RankOrder
from qrelay.measures.inputs.strata import StratifiedTopic, smoothed_precision

_INFAP_SMOOTHING = 1e-5
# trec_eval's, which keeps one topic with no relevant document from making GMAP 0.
_GMAP_FLOOR = 1e-5


def precision_at_hits(relevant_above: NDArray[Any], ranks: NDArray[Any]) -> Floats:
    """Compute precision at relevant documents. Each counts itself as 1, whatever its weight.

    AP is the mean of this over all relevant documents. The forms of AP differ only in how they
    count or estimate the relevant documents above.
    """
    return (1 + relevant_above) / ranks


def score(match: Match, measure: Measure) -> Floats:
    """Compute AP. With sampling weights this is statAP (Aslam and Pavlu, 2007)."""
    hits = match.hits(measure.min_grade, measure.cutoff)
    numerator = hits.total(precision_at_hits(hits.above(), hits.ranks))
    return ratio(numerator, match.count_relevant(measure.min_grade))


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    """Compute AP as a ratio of expectations (Carterette, Allan and Sitaraman, 2006)."""
    relevant = levels.sum(axis=1)
    return expect_numerator(ranks, relevant).divide(relevant.sum(), 1)


def expect_numerator(ranks: PoolRanks, relevant: NDArray[Any]) -> ExpectedScores:
    """Compute the expectation of AP's numerator, from each document's probability of relevance.

    The gradient is a document's own precision plus what it adds to the precisions below it.
    """
    order = RankOrder(ranks)
    listed = order.arrange(relevant)
    precisions = precision_at_hits(listed.cumsum(axis=1) - listed, order.ranks)
    cumulative = (listed / order.ranks).cumsum(axis=1)
    gradient = precisions + cumulative[:, -1:] - cumulative
    return ExpectedScores((listed * precisions).sum(axis=1), order.restore(gradient))


def score_inferred(match: Match, measure: Measure) -> Floats:
    """Compute infAP (Yilmaz and Aslam, 2006). The pool is what the qrels list, with any grade."""
    pooled = match.retrieved
    is_hit = pooled.grades >= measure.min_grade
    judged_precision = (pooled.above(is_hit) + _INFAP_SMOOTHING) / (
        pooled.above(pooled.grades >= 0) + 2 * _INFAP_SMOOTHING
    )
    precisions = precision_at_hits(pooled.above() * judged_precision, pooled.ranks)
    return ratio(pooled.total(is_hit * precisions), match.count_relevant(measure.min_grade))


def score_stratified(topic: StratifiedTopic, listed: DocumentRanks, measure: Measure) -> float:
    """Compute xinfAP, which estimates the precision above a document stratum by stratum."""
    ranks, places = topic.locate(listed)
    members, grades = topic.members[places], topic.grades[places]
    is_hit = grades >= measure.min_grade

    def above(flags: NDArray[np.bool_]) -> Floats:
        return flags.cumsum(axis=0) - flags

    hits, sampled = above(members & is_hit[:, None]), above(members & (grades >= 0)[:, None])
    relevant_above = (above(members) * smoothed_precision(hits, sampled)).sum(axis=1)
    numerator = (topic.weights[places] * precision_at_hits(relevant_above, ranks))[is_hit].sum()
    return float(numerator / (topic.weights[topic.grades >= measure.min_grade].sum() or 1))


def geometric_mean(scores: Collection[float]) -> float:
    return float(np.exp(np.log(np.maximum(list(scores), _GMAP_FLOOR)).mean()))


AP = MeasureDefinition(
    "AP",
    Cutoff.OPTIONAL,
    parameters=("rel",),
    aliases=("statAP", "statMAP"),
    trec_eval_name="map",
    trec_eval_cutoff_name="map_cut",
    plain=score,
    weighted=score,
    expected=expect,
    stratified=score_stratified,
    divides_by_relevant=True,
)
GEOMETRIC_MAP = MeasureDefinition(
    "GMAP",
    Cutoff.NEVER,
    parameters=("rel",),
    trec_eval_name="gm_map",
    plain=score,
    aggregate=geometric_mean,
    is_qrels_only=True,
)
WEIGHTED_MAP = MeasureDefinition(
    "wMAP",
    Cutoff.NEVER,
    weighted=score,
    expected=expect,
    divides_by_relevant=True,
    averages_by_target=True,
)
INFERRED_AP = MeasureDefinition(
    "infAP",
    Cutoff.NEVER,
    parameters=("rel",),
    plain=score_inferred,
    stratified=score_stratified,
    needs_nonrelevant=True,
)
EXTENDED_INFERRED_AP = MeasureDefinition(
    "xinfAP", Cutoff.NEVER, parameters=("rel",), stratified=score_stratified
)
