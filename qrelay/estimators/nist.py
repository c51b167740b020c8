"""statAP from a prels file, as NIST's statAP_MQ_eval_v3.pl computes it.

The script also leaves out topics that a run omits. Its nDCG has a faulty normaliser, which is not
copied.
"""

from collections.abc import Collection

import numpy as np

from qrelay.data.qrels import Qrels, Selection, SelectionMethod
from qrelay.data.runs import Run
from qrelay.measures import Measure, average_precision, require_form
from qrelay.measures.average_precision import precision_at_hits
from qrelay.measures.inputs.matches import Floats, GradeIndex, Match, RankedGrades, ratio


def list_valid_topics(prels: Qrels, min_grade: int) -> list[str]:
    """List the topics that statAP's means are over: those with a sample and a relevant document.

    A topic whose sample is its whole pool needs no relevant document. The script leaves it out,
    but its score is known to be 0, and trec_eval counts it.
    """
    return [
        topic
        for topic, draws in prels.draws.items()
        if any(draw.method != SelectionMethod.MTC for draw in draws.values())
        and (max(prels.grades[topic].values()) >= min_grade or _is_census(draws.values()))
    ]


def _is_census(draws: Collection[Selection]) -> bool:
    is_sampled = any(draw.method == SelectionMethod.STATAP for draw in draws)
    return is_sampled and all(draw.weight == 1 for draw in draws)


class PrelsIndex:
    """The valid topics of a prels file, indexed once to score any number of runs."""

    def __init__(self, prels: Qrels, min_grade: int = 1) -> None:
        self.min_grade = min_grade
        self.topics = list_valid_topics(prels, min_grade)
        weights = {t: {d: draw.weight for d, draw in prels.draws[t].items()} for t in self.topics}
        self._sizes = np.array([len(by) for by in weights.values()])
        useful = {t: {d: g for d, g in prels.grades[t].items() if g > 0} for t in self.topics}
        self._index = GradeIndex(useful, weights)

    def score(self, run: Run, measure: Measure) -> dict[str, float]:
        """Estimate the run's score on each valid topic. One that the run omits scores 0."""
        formula = require_form(measure, "weighted", "a sample")
        scores = formula(self._index.match(run), measure._replace(rel=self.min_grade))
        return dict(zip(self.topics, scores.tolist(), strict=True))

    def variance_of_ap(self, run: Run) -> dict[str, float]:
        """Compute the script's variance for each valid topic. It is too low for small samples."""
        variances = _variance_of_ap(self._index.match(run), self.min_grade, self._sizes)
        return dict(zip(self.topics, variances.tolist(), strict=True))


def _variance_of_ap(match: Match, min_grade: int, sample_sizes: Floats) -> Floats:
    """Add the variance of the residuals, precision - AP, to that of the precisions themselves."""
    hits, relevant = match.hits(min_grade), match.ideal.where(match.ideal.grades >= min_grade)
    ap = average_precision.score(match, Measure(average_precision.AP, rel=min_grade))
    pair_terms = 1 / np.maximum(sample_sizes - 1, 1)

    def factors(ranked: RankedGrades) -> Floats:
        return _weights(ranked) * (1 + pair_terms[ranked.lists]) - 1

    residuals = precision_at_hits(hits.above(), hits.ranks) - ap[hits.lists]
    # A relevant document that the run lacks has a precision of 0, and so a residual of -AP.
    missed = np.maximum(relevant.total(factors(relevant)) - hits.total(factors(hits)), 0)
    of_residuals = hits.total(factors(hits) * residuals**2) + missed * ap**2
    excess = _weights(hits) - 1
    count_variances = hits.above(excess) + _weights(hits) * excess
    of_precisions = hits.total(count_variances / hits.ranks**2 / _weights(hits))
    return ratio(of_residuals + of_precisions, relevant.total() ** 2)


def _weights(ranked: RankedGrades) -> Floats:
    return np.ones(len(ranked.ranks)) if ranked.weights is None else ranked.weights
