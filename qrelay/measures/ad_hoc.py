"""trec_eval's measures. Each gives a score for every topic. Unjudged means not relevant."""

from collections.abc import Callable

import numpy as np

from qrelay.measures.matching import Floats, Graded, Match, ratio
from qrelay.measures.names import Measure

_INFAP_SMOOTHING = 1e-5


def average_precision(match: Match, measure: Measure) -> Floats:
    hits = _hits(match, measure)
    return ratio(hits.total((hits.above() + 1) / hits.ranks), _relevant(match, measure))


def precision(match: Match, measure: Measure) -> Floats:
    return _hits(match, measure).total() / (measure.cutoff or 1)


def recall(match: Match, measure: Measure) -> Floats:
    return ratio(_hits(match, measure).total(), _relevant(match, measure))


def r_precision(match: Match, measure: Measure) -> Floats:
    hits, relevant = _hits(match, measure), _relevant(match, measure)
    return ratio(hits.total(hits.ranks <= relevant[hits.topics]), relevant)


def reciprocal_rank(match: Match, measure: Measure) -> Floats:
    hits = _hits(match, measure)
    return hits.total((hits.above() == 0) / hits.ranks)


def ndcg(match: Match, measure: Measure) -> Floats:
    """The gain is the grade, whatever the least relevant grade is."""

    def dcg(ranked: Graded) -> Floats:
        return ranked.total(np.maximum(ranked.grades, 0) / np.log2(ranked.ranks + 1))

    return ratio(dcg(match.found.top(measure.cutoff)), dcg(match.ideal.top(measure.cutoff)))


def bpref(match: Match, measure: Measure) -> Floats:
    """Buckley and Voorhees, 2004."""
    found, relevant = match.found, _relevant(match, measure)
    is_hit = found.grades >= measure.min_grade
    misses = match.ideal.total(match.ideal.grades >= 0) - relevant
    above = np.minimum(found.above((found.grades >= 0) & ~is_hit), relevant[found.topics])
    penalty = ratio(above, np.minimum(misses, relevant)[found.topics])
    return ratio(found.total(is_hit * (1 - penalty)), relevant)


def rank_biased_precision(match: Match, measure: Measure) -> Floats:
    """Moffat and Zobel, 2008. A gain is a share of the topic's top grade, unless `rel` is set."""
    hits = _hits(match, measure)
    top_grades = match.ideal.total(match.ideal.grades * (match.ideal.ranks == 1))
    gains = 1 if measure.rel else hits.grades / top_grades[hits.topics]
    return (1 - measure.p) * hits.total(gains * measure.p ** (hits.ranks - 1.0))


def judged(match: Match, measure: Measure) -> Floats:
    """The share of the retrieved documents that somebody judged, as junk (-2) was."""
    found = match.found.top(measure.cutoff)
    return ratio(
        found.total(found.grades != -1), np.minimum(match.lengths, measure.cutoff or np.inf)
    )


def inferred_ap(match: Match, measure: Measure) -> Floats:
    """Yilmaz and Aslam, 2006. The pool is what the judgments list, with any grade."""
    found = match.found
    is_hit = found.grades >= measure.min_grade
    share = (found.above(is_hit) + _INFAP_SMOOTHING) / (
        found.above(found.grades >= 0) + 2 * _INFAP_SMOOTHING
    )
    precisions = (1 + found.above() * share) / found.ranks
    return ratio(found.total(is_hit * precisions), _relevant(match, measure))


def _hits(match: Match, measure: Measure) -> Graded:
    return match.found.where(match.found.grades >= measure.min_grade).top(measure.cutoff)


def _relevant(match: Match, measure: Measure) -> Floats:
    return match.ideal.total(match.ideal.grades >= measure.min_grade)


AD_HOC: dict[str, Callable[[Match, Measure], Floats]] = {
    "AP": average_precision,
    "P": precision,
    "R": recall,
    "Rprec": r_precision,
    "RR": reciprocal_rank,
    "nDCG": ndcg,
    "Bpref": bpref,
    "RBP": rank_biased_precision,
    "Judged": judged,
    "infAP": inferred_ap,
}
# The others need only the relevant documents, which are few.
NEED_EVERY_JUDGMENT = {"Bpref", "Judged", "infAP"}
