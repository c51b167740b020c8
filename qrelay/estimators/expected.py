"""Each run's expected score on one topic, from each document's chance of being relevant.

Scores are ratios, and each is taken as the ratio of its expectations, as MTC does (Carterette,
Allan and Sitaraman, 2006). With every document judged they are trec_eval's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.errors import InputError
from qrelay.measures import parse_measure
from qrelay.chances import Chances

Floats = NDArray[np.floating]
Ranks = NDArray[np.uint16]


class Expectation(NamedTuple):
    scores: Floats
    # Runs by documents: how fast the score rises with the document's relevance or, if the
    # measure is graded, with its grade.
    influence: Floats
    graded: bool = False


def expect(measure: str, ranks: Ranks, chances: Chances) -> Expectation:
    """`ranks` is runs by documents, as in a pool."""
    parsed = parse_measure(measure)
    if parsed.name == "AP":
        return expect_ap(_cut(ranks, parsed.cutoff), chances.relevant)
    if parsed.name == "P" and parsed.cutoff:
        influence = (_cut(ranks, parsed.cutoff) > 0) / parsed.cutoff
        return Expectation(influence @ chances.relevant, influence)
    if parsed.name == "nDCG":
        return _expect_ndcg(ranks, chances.at_least, parsed.cutoff)
    raise InputError(
        f"{measure} cannot be estimated from probabilities of relevance. Use AP, P@k or nDCG@k."
    )


def expect_ap(ranks: Ranks, relevant: Floats) -> Expectation:
    # Column r stands for rank r. Column 0 takes the documents that a run lacks.
    width = int(ranks.max(initial=0)) + 1
    cells = ranks + width * np.arange(len(ranks))[:, None]
    listed = np.zeros((len(ranks), width))
    listed.ravel()[cells] = relevant
    reciprocal = np.append(0, 1 / np.arange(1, width))
    listed[:, 0] = 0
    precision = (1 + listed.cumsum(axis=1) - listed) * reciprocal
    above = (listed * reciprocal).cumsum(axis=1)
    # A topic with nothing relevant scores 0, so the divisor never falls below one document.
    total = max(float(relevant.sum()), 1.0)
    scores = (listed * precision).sum(axis=1) / total
    gain = precision + above[:, -1:] - above
    gain[:, 0] = 0
    return Expectation(scores, ((gain - scores[:, None]) / total).take(cells))


def _expect_ndcg(ranks: Ranks, at_least: Floats, cutoff: int | None) -> Expectation:
    """A grade is the number of levels that it reaches, so the ideal DCG is a sum over levels."""
    ranks = _cut(ranks, cutoff)
    discounts = (ranks > 0) / np.log2(np.maximum(ranks, 1) + 1.0)
    places = np.arange(min(cutoff or len(at_least), len(at_least)) + 1)
    best = np.append(0, np.cumsum(1 / np.log2(places[1:] + 1)))
    counts = at_least.sum(axis=0)
    ideal = max(float(np.interp(counts, places, best).sum()), 1.0)
    scores = discounts @ at_least.sum(axis=1) / ideal
    rise = np.interp(counts + 0.5, places, best) - np.interp(counts - 0.5, places, best)
    doubt = at_least * (1 - at_least)
    ideal_rise = doubt @ rise / np.maximum(doubt.sum(axis=1), 1e-12)
    return Expectation(scores, (discounts - np.outer(scores, ideal_rise)) / ideal, graded=True)


def _cut(ranks: Ranks, cutoff: int | None) -> Ranks:
    return ranks if cutoff is None else ranks * (ranks <= cutoff)
