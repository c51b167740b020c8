"""Fit every model to one run's scores on one topic, for plotting."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import Ranking
from qrelay.distributions.curve import PrecisionRecallCurve, fit_curves
from qrelay.distributions.densities import EPSILON
from qrelay.distributions.models import MODELS, DistributionModel
from qrelay.distributions.scores import Floats, ScoredList
from qrelay.errors import InputError

BINS = 30
POINTS = 120


class ModelFit(NamedTuple):
    """One model's fitted curves, evaluated at each of `ScoreFit.scores`."""

    title: str
    # Densities, scaled to documents per bin to match the histogram.
    relevant: Floats
    not_relevant: Floats
    # With that score as the threshold. Recall counts only the retrieved relevant documents.
    recall: Floats
    precision: Floats


class ScoreFit(NamedTuple):
    """A histogram of scores, each model's fit, and the empirical precision-recall curve."""

    edges: Floats
    # Documents in each bin.
    relevant: NDArray[np.int_]
    not_relevant: NDArray[np.int_]
    unjudged: NDArray[np.int_]
    # An ascending grid, from the lowest score to the highest.
    scores: Floats
    fits: dict[str, ModelFit]
    # At each judged relevant document, with the unjudged taken as not relevant.
    judged_recall: Floats
    judged_precision: Floats


def fit_scores(ranking: Ranking, grades: Mapping[str, int], min_grade: int = 1) -> ScoreFit:
    """Fit every model to a ranking. Raises InputError if its scores cannot be modelled."""
    scored = ScoredList.of(ranking, grades, min_grade)
    if reason := scored.find_unfittable_reason():
        raise InputError(f"No distribution can be fitted, since the list has {reason}.")
    edges = np.linspace(scored.scores[-1], scored.scores[0], BINS + 1)
    scores = np.linspace(edges[0], edges[-1], POINTS)
    classes = (scored.relevant, scored.judged & ~scored.relevant, ~scored.judged)
    relevant, not_relevant, unjudged = (np.histogram(scored.scores[c], edges)[0] for c in classes)
    (curve,) = fit_curves([scored])
    fits = {name: _evaluate_model(model, scored, curve, scores) for name, model in MODELS.items()}
    ranks = np.flatnonzero(scored.relevant) + 1
    found = np.arange(1, len(ranks) + 1)
    recall, precision = found / max(len(ranks), 1), found / ranks
    return ScoreFit(edges, relevant, not_relevant, unjudged, scores, fits, recall, precision)


def _evaluate_model(
    model: DistributionModel, scored: ScoredList, curve: PrecisionRecallCurve, scores: Floats
) -> ModelFit:
    fitted, x = model.fit(scored, curve), scored.scale(scores)
    relevant, not_relevant = np.array(fitted.densities(x)) * len(scored.scores) / BINS
    true_positives, false_positives = fitted.survivals(x)
    precision = np.divide(
        true_positives,
        true_positives + false_positives,
        out=fitted.probability(x),
        where=true_positives + false_positives > EPSILON,
    )
    return ModelFit(
        model.title,
        relevant,
        not_relevant,
        true_positives / max(true_positives[0], EPSILON),
        precision,
    )
