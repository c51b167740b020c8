"""All that a plot of one run's scores on one topic needs."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import Ranking
from qrelay.distributions.curve import Curve, fit_curves
from qrelay.distributions.densities import TINY
from qrelay.distributions.models import MODELS, Model
from qrelay.distributions.scores import Floats, ScoredList
from qrelay.errors import InputError

BINS = 30
POINTS = 120


class Fit(NamedTuple):
    """Each array has an entry for each of the picture's `scores`."""

    title: str
    # Densities, in documents a bin, so that they lie over the histogram.
    relevant: Floats
    not_relevant: Floats
    # Of the list cut at that score. Recall is of the relevant documents that the run retrieved.
    recall: Floats
    precision: Floats


class ScoreFit(NamedTuple):
    edges: Floats
    # Documents in each bin.
    relevant: NDArray[np.int_]
    not_relevant: NDArray[np.int_]
    unjudged: NDArray[np.int_]
    # Rising, from the lowest score to the highest.
    scores: Floats
    fits: dict[str, Fit]
    # At each judged relevant document, with the unjudged taken as not relevant.
    judged_recall: Floats
    judged_precision: Floats


def fit_scores(ranking: Ranking, grades: Mapping[str, int], min_grade: int = 1) -> ScoreFit:
    """Raises InputError, with the reason, if the scores have no distribution to fit."""
    scored = ScoredList.of(ranking, grades, min_grade)
    if obstacle := scored.obstacle():
        raise InputError(f"No distribution can be fitted, since the list has {obstacle}.")
    edges = np.linspace(scored.scores[-1], scored.scores[0], BINS + 1)
    scores = np.linspace(edges[0], edges[-1], POINTS)
    classes = (scored.relevant, scored.judged & ~scored.relevant, ~scored.judged)
    relevant, not_relevant, unjudged = (np.histogram(scored.scores[c], edges)[0] for c in classes)
    (curve,) = fit_curves([scored])
    fits = {name: _trace(model, scored, curve, scores) for name, model in MODELS.items()}
    ranks = np.flatnonzero(scored.relevant) + 1
    found = np.arange(1, len(ranks) + 1)
    recall, precision = found / max(len(ranks), 1), found / ranks
    return ScoreFit(edges, relevant, not_relevant, unjudged, scores, fits, recall, precision)


def _trace(model: Model, scored: ScoredList, curve: Curve, scores: Floats) -> Fit:
    fitted, x = model.fit(scored, curve), scored.scale(scores)
    relevant, other = np.array(fitted.densities(x)) * len(scored.scores) / BINS
    hits, misses = fitted.tails(x)
    precision = np.divide(
        hits, hits + misses, out=fitted.probability(x), where=hits + misses > TINY
    )
    return Fit(model.title, relevant, other, hits / max(hits[0], TINY), precision)
