"""Each run's expected score on one topic, from each document's chance of being relevant.

Scores are ratios, and each is taken as the ratio of its expectations, as MTC does (Carterette,
Allan and Sitaraman, 2006). With every document judged they are trec_eval's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.probabilities import Probabilities
from qrelay.errors import InputError
from qrelay.measures import Measure, parse_measure

Floats = NDArray[np.floating]
Ranks = NDArray[np.uint16]


class Expectation(NamedTuple):
    scores: Floats
    # Runs by documents: how fast the score rises with the document's gain.
    influence: Floats


def expect(measure: str, ranks: Ranks, chances: Probabilities) -> Expectation:
    """`ranks` is runs by documents, as in a pool."""
    parsed = parse_measure(measure)
    levels = gain_levels(parsed, chances)
    if parsed.cutoff:
        ranks = np.where(ranks <= parsed.cutoff, ranks, 0)
    if parsed.name == "AP":
        return expect_ap(ranks, levels.sum(axis=1))
    if parsed.name == "P" and parsed.cutoff:
        influence = (ranks > 0) / parsed.cutoff
        return Expectation(influence @ levels.sum(axis=1), influence)
    if parsed.name == "nDCG":
        return _expect_ndcg(ranks, levels, parsed.cutoff or len(levels))
    raise InputError(
        f"{measure} cannot be estimated from probabilities of relevance. Use AP, P@k or nDCG@k."
    )


def needs_grades(measure: Measure) -> bool:
    return measure.name == "nDCG" or measure.rel is not None


def gain_levels(measure: Measure, chances: Probabilities) -> Floats:
    """Documents by levels: the chance of each. A gain is the number of levels that are reached."""
    if not needs_grades(measure):
        return chances.relevant[:, None]
    return chances.at_least[:, measure.rel - 1 : measure.rel] if measure.rel else chances.at_least


def expect_ap(ranks: Ranks, relevant: Floats) -> Expectation:
    # Column r stands for rank r. Column 0 takes the documents that a run lacks.
    width = int(ranks.max(initial=0)) + 1
    cells = ranks + width * np.arange(len(ranks))[:, None]
    listed = np.zeros((len(ranks), width))
    listed.ravel()[cells] = relevant
    listed[:, 0] = 0
    reciprocal = np.append(0, 1 / np.arange(1, width))
    precision = (1 + listed.cumsum(axis=1) - listed) * reciprocal
    above = (listed * reciprocal).cumsum(axis=1)
    # A topic with nothing relevant scores 0, so the divisor never falls below one document.
    total = max(float(relevant.sum()), 1.0)
    scores = (listed * precision).sum(axis=1) / total
    gain = precision + above[:, -1:] - above
    gain[:, 0] = 0
    return Expectation(scores, ((gain - scores[:, None]) / total).take(cells))


def _expect_ndcg(ranks: Ranks, levels: Floats, cutoff: int) -> Expectation:
    """The ideal DCG is a sum over levels, each of the best places for those that reach it."""
    best = np.append(0, np.cumsum(_discounts(min(cutoff, len(levels)))))
    parts, rises = np.reshape([_fill_places(best, level) for level in levels.T], (-1, 2)).T
    ideal = max(parts.sum(), 1.0)
    discounts = np.append(0, _discounts(int(ranks.max(initial=0)))).take(ranks)
    scores = discounts @ levels.sum(axis=1) / ideal
    # A rise in a document's gain falls on the levels that are in doubt.
    doubt = levels * (1 - levels)
    ideal_rise = doubt @ rises / np.maximum(doubt.sum(axis=1), 1e-12)
    return Expectation(scores, (discounts - np.outer(scores, ideal_rise)) / ideal)


def _fill_places(best: Floats, chances: Floats) -> tuple[float, float]:
    """The expectation of `best[number of documents]`, and what one more document would add.

    The number is taken as a shifted Poisson variable with the right mean and variance.
    """
    shift, rate = chances @ chances, chances @ (1 - chances) + 1e-300
    counts = np.arange(len(best))
    mass = np.exp(np.append(0, np.cumsum(np.log(rate / counts[1:]))) - rate)
    now, then = (
        mass @ (best[-1] - np.interp(counts + shift + more, counts, best)) for more in (0, 1)
    )
    return best[-1] - now, now - then


def _discounts(length: int) -> Floats:
    return 1 / np.log2(np.arange(length) + 2)
