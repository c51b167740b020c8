"""Normalised discounted cumulative gain (nDCG). The gain is the grade, as in trec_eval."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.runs import DocumentRanks
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match, RankedGrades, ratio
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks
from qrelay.measures.inputs.strata import StratifiedTopic, sampling_weights

# Higher grades count as this, so that an exponential gain cannot overflow.
_HIGHEST_GRADE = 30


def exponential_gain(grades: NDArray[np.integer]) -> NDArray[np.int64]:
    return 2 ** np.clip(grades.astype(np.int64), 0, _HIGHEST_GRADE) - 1


def discount(ranks: NDArray[Any]) -> Floats:
    return 1 / np.log2(ranks + 1)


def score(match: Match, measure: Measure) -> Floats:
    retrieved, ideal = match.retrieved.top(measure.cutoff), match.ideal
    if measure.dcg == "exp-log2":
        retrieved, ideal = (
            r._replace(grades=exponential_gain(r.grades)) for r in (retrieved, ideal)
        )
    return ratio(_dcg(retrieved), _ideal_dcg(ideal, measure.cutoff))


def _dcg(ranked: RankedGrades) -> Floats:
    return ranked.total(np.maximum(ranked.grades, 0) * discount(ranked.ranks))


def _ideal_dcg(ideal: RankedGrades, cutoff: int | None) -> Floats:
    """Compute the ideal DCG. A sampled document fills as many ranks as its weight."""
    if ideal.weights is None:
        return _dcg(ideal.top(cutoff))
    starts = ideal.above()
    ends = starts + ideal.weights
    totals = _total_discounts(cutoff or int(ends.max(initial=0)) + 1)
    before, after = np.interp([starts, ends], np.arange(len(totals)), totals)
    return ideal.total(np.maximum(ideal.grades, 0) * (after - before) / ideal.weights)


def expect(ranks: PoolRanks, levels: Floats, measure: Measure) -> ExpectedScores:
    """Compute expected DCG over expected ideal DCG."""
    discounts = np.append(0, discount(np.arange(int(ranks.max(initial=0))) + 1)).take(ranks)
    dcg = ExpectedScores(discounts @ levels.sum(axis=1), discounts)
    return dcg.divide(*expect_ideal(levels, measure.cutoff))


def expect_ideal(levels: Floats, cutoff: int | None) -> tuple[float, Floats]:
    """Compute the expected ideal DCG, which is a sum over the gain levels, and its gradient."""
    totals = _total_discounts(min(cutoff or len(levels), len(levels)))
    parts, slopes = np.reshape([_expect_level(totals, level) for level in levels.T], (-1, 2)).T
    # A change in a document's gain is shared among the levels in proportion to their variance.
    variances = levels * (1 - levels)
    return parts.sum(), variances @ slopes / np.maximum(variances.sum(axis=1), 1e-12)


def _expect_level(totals: Floats, probabilities: Floats) -> tuple[float, float]:
    """Compute the expectation of `totals[N]`, and what one more document would add to it.

    N, the number of documents that reach the level, is approximated by a shifted Poisson
    variable with the same mean and variance.
    """
    shift, rate = probabilities @ probabilities, probabilities @ (1 - probabilities) + 1e-300
    counts = np.arange(len(totals))
    pmf = np.exp(np.append(0, np.cumsum(np.log(rate / counts[1:]))) - rate)
    shortfall, next_shortfall = (
        pmf @ (totals[-1] - np.interp(counts + shift + more, counts, totals)) for more in (0, 1)
    )
    return totals[-1] - shortfall, shortfall - next_shortfall


def _total_discounts(length: int) -> Floats:
    """Sum the discounts of the first 0, 1, ..., `length` ranks."""
    return np.append(0, np.cumsum(discount(np.arange(length) + 1)))


def score_stratified(topic: StratifiedTopic, listed: DocumentRanks, measure: Measure) -> float:
    """Compute infNDCG, which weights gains by the sampling rates within the list."""
    ranks, places = topic.locate(listed)
    grades = topic.grades[places]
    gains = sampling_weights(topic.members[places], grades) * np.maximum(grades, 0)
    levels = np.unique(topic.grades[topic.grades > 0])[::-1]
    counts = [int(topic.weights[topic.grades == level].sum() + 0.5) for level in levels]
    ideal = np.repeat(levels, counts)[:DEEPEST_RANK]
    return float(gains @ discount(ranks) / (ideal @ discount(np.arange(len(ideal)) + 1) or 1))


NDCG = MeasureDefinition(
    "nDCG",
    Cutoff.OPTIONAL,
    parameters=("dcg",),
    trec_eval_name="ndcg",
    trec_eval_cutoff_name="ndcg_cut",
    plain=score,
    weighted=score,
    expected=expect,
    stratified=score_stratified,
    is_graded=True,
    divides_by_ideal=True,
)
INFERRED_NDCG = MeasureDefinition(
    "infNDCG", Cutoff.NEVER, stratified=score_stratified, is_graded=True
)
