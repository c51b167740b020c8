"""Expected scores under the model of relevance, with the doubt that it leaves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from qrelay.estimators.estimate import Estimate
from qrelay.estimators.expected import Floats, expect
from qrelay.evidence import Evidence
from qrelay.relevance.model import Posterior, RelevanceModel, fit_relevance


class TopicDoubt(NamedTuple):
    scores: Floats
    # Runs by runs, were the shared weights known.
    covariance: Floats
    # Runs by features: how the scores would move with the shared weights.
    exposure: Floats


def estimate_by_model(
    topics: Sequence[Evidence], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    return estimate_from(fit_relevance(topics), measure, weights)


def estimate_from(
    model: RelevanceModel, measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    """The covariance is the delta method's. The shared weights' part does not average out."""
    shares = np.ones(len(model.topics)) if weights is None else np.asarray(weights, float)
    by_topic, covariance, exposure = [], np.zeros(()), np.zeros(())
    for share, posterior in zip(shares / shares.sum(), model.posteriors(), strict=True):
        doubt = assess_topic(posterior, measure)
        by_topic.append(doubt.scores)
        covariance = covariance + share**2 * doubt.covariance
        exposure = exposure + share * doubt.exposure
    covariance = covariance + exposure @ model.campaign.weight_covariance @ exposure.T
    value = np.average(by_topic, axis=0, weights=shares)
    margin = ndtri(0.975) * np.sqrt(np.maximum(covariance.diagonal(), 0))
    low, high = np.clip([value - margin, value + margin], 0, 1)
    return Estimate(value, low, high, covariance, np.array(by_topic))


def assess_topic(posterior: Posterior, measure: str) -> TopicDoubt:
    topic = posterior.topic
    scores, influence, graded = expect(measure, topic.pool.ranks, posterior.chances)
    levels = slice(None) if graded else slice(topic.min_grade - 1, topic.min_grade)
    at_least, slope = posterior.chances.at_least[:, levels], posterior.slopes[:, levels].sum(1)
    variance = at_least @ (2 * np.arange(at_least.shape[1]) + 1) - at_least.sum(1) ** 2
    noise = np.maximum(variance - slope**2 * posterior.own_variance, 0)
    loads = influence * slope
    covariance = posterior.covary(loads) @ loads.T + (influence * noise) @ influence.T
    return TopicDoubt(scores, covariance, loads @ posterior.exposure)
