"""statAP's scores on one topic, with the components of their error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.estimators.weighted import score_weighted
from qrelay.measures import Measure
from qrelay.measures.inputs.matches import Floats, ratio
from qrelay.parameters import FITTED
from qrelay.sampling.inclusion import Inclusion, find_inclusion

JACKKNIFE_GROUPS = 16
BIAS_FACTORS = FITTED.statap.bias_if_drawn, FITTED.statap.bias_if_certain


class TopicEstimate(NamedTuple):
    """Each run's statAP score on one topic, and what its interval is built from."""

    scores: Floats
    # Jackknife groups by runs. Its product with itself is the jackknife covariance.
    deviations: Floats
    # The relative bias of a ratio to the estimated number of relevant documents.
    ratio_bias: float
    relevant_draws: int
    has_draws: bool
    # It takes two draws to see a pair of relevant documents. With fewer, any score is possible.
    is_unbounded: bool
    unjudged_share: float
    # How far the scores could move if the documents pooled after the draw were judged.
    late_shift: Floats


def estimate_topic(topic: TopicState, measure: Measure) -> TopicEstimate:
    measure = measure.with_min_grade(topic.min_grade)
    inclusion = find_inclusion(topic)
    weights = ratio(np.ones(len(topic.pool)), inclusion.pi)
    replicates = np.vstack([weights, _jackknife(weights, inclusion)])
    rows = score_weighted(measure, topic.pool.ranks, topic.grades, replicates)
    scores, groups = rows[0], len(rows) - 1
    frame = topic.sample.frame_documents if topic.sample else len(topic.pool)
    late = topic.unjudged & (np.arange(len(topic.pool)) >= frame)
    found = weights[topic.relevant]
    imputed = _impute_late(topic, measure, weights, late) if late.any() else scores
    return TopicEstimate(
        scores=scores,
        deviations=(rows[1:] - scores) * np.sqrt(1 - 1 / groups if groups > 1 else 1),
        ratio_bias=float(split_relative_variance(found) @ BIAS_FACTORS),
        relevant_draws=int((found > 1).sum()),
        has_draws=groups > 0,
        is_unbounded=groups < 2 and bool(topic.unjudged[:frame].any()),
        unjudged_share=topic.unjudged.sum() / max(len(topic.pool), 1),
        late_shift=imputed - scores,
    )


def split_relative_variance(weights: Floats) -> Floats:
    """Split the relative variance of the estimated number of relevant documents in two.

    `weights` are the relevant documents' sampling weights. The parts are in proportion to the
    numbers of drawn documents and of certainty units.
    """
    if not weights.any():
        return np.zeros(2)
    drawn = np.mean(weights[weights > 0] > 1)
    return weights @ (weights - 1) / weights.sum() ** 2 * np.array([drawn, 1 - drawn])


def _jackknife(weights: Floats, inclusion: Inclusion) -> Floats:
    """Build replicate weights, each with one group of draws deleted and the others scaled up."""
    drawn = inclusion.random
    groups = min(len(drawn), JACKKNIFE_GROUPS)
    deleted = np.arange(len(drawn)) % JACKKNIFE_GROUPS == np.arange(groups)[:, None]
    change = np.where(deleted, -1, 1 / max(groups - 1, 1))
    replicates = np.tile(weights, (groups, 1))
    # The finite population correction.
    replicates[:, drawn] *= 1 + change * np.sqrt(1 - inclusion.pi[drawn])
    return replicates


def _impute_late(
    topic: TopicState, measure: Measure, weights: Floats, late: NDArray[np.bool_]
) -> Floats:
    """Score the runs as if late documents were relevant as often as their runs' other documents."""
    pooled = (topic.pool.ranks > 0) & (topic.pool.ranks <= topic.pool.depth)
    rates = (pooled @ (weights * topic.relevant) + 0.5) / (pooled @ weights + 1)
    imputed = np.where(late, (pooled * rates[:, None]).max(axis=0), weights)
    grades = np.where(late, topic.min_grade, topic.grades)
    return score_weighted(measure, topic.pool.ranks, grades, imputed[None])[0]
