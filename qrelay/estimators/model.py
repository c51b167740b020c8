"""Expected scores under the relevance model, with their covariance.

The covariance is the delta method's, from three sources: each document's own grade, each topic's
weights, and the campaign's weights. The last does not average out over topics.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.expected import Floats, expect, list_gains
from qrelay.measures import parse_measure
from qrelay.relevance import RelevanceModel, TopicPosterior, fit_relevance
from qrelay.relevance.features import to_single
from qrelay.relevance.posterior import LinearGains


class LinearScores(NamedTuple):
    """Each run's expected score on one topic, as a linear function of the documents' gains."""

    scores: Floats
    # Runs by documents.
    gradient: Floats
    gains: LinearGains


class TopicMoments(NamedTuple):
    """Each run's expected score on one topic, and the components of their covariance."""

    scores: Floats
    # Runs by runs, given the campaign's weights.
    covariance: Floats
    # Runs by features: the derivative of the scores with respect to those weights.
    jacobian: Floats


class MomentAccumulator:
    """Accumulates the weighted mean of the topics' scores, and its covariance."""

    def __init__(self, model: RelevanceModel, weights: Floats | None = None) -> None:
        self._model = model
        self._shares = _normalise(weights, len(model.topics))
        self._by_topic: list[Floats] = []
        self._covariance = self._jacobian = np.zeros(())

    def add(self, moments: TopicMoments) -> None:
        share = self._shares[len(self._by_topic)]
        self._by_topic.append(moments.scores)
        self._covariance = self._covariance + share**2 * moments.covariance
        self._jacobian = self._jacobian + share * moments.jacobian

    def estimate(self) -> Estimate:
        campaign = self._jacobian @ self._model.weights.covariance @ self._jacobian.T
        by_topic, covariance = np.array(self._by_topic, float), self._covariance + campaign
        return _summarise(by_topic, self._shares, covariance, self._model)


def estimate_by_model(
    topics: Sequence[TopicState], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    return estimate_from(fit_relevance(topics), measure, weights)


def estimate_from(
    model: RelevanceModel, measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    return estimate_many(model, [(measure, weights)])[0]


def estimate_many(
    model: RelevanceModel, requests: Sequence[tuple[str, Floats | None]]
) -> list[Estimate]:
    """Estimate each measure with its topic weights, in one pass over the topics."""
    accumulators = [(name, MomentAccumulator(model, weights)) for name, weights in requests]
    for posterior in model.posteriors():
        moments = {name: compute_moments(posterior, name) for name in dict(requests)}
        for name, accumulator in accumulators:
            accumulator.add(moments[name])
    return [accumulator.estimate() for _, accumulator in accumulators]


def estimate_from_draws(
    model: RelevanceModel, scores: Floats, weights: Floats | None = None
) -> Estimate:
    """Estimate any measure from its scores (topics by draws by runs) on `draw_grades`."""
    shares = _normalise(weights, len(scores))
    covariance = np.atleast_2d(np.cov(np.tensordot(shares, scores, 1), rowvar=False))
    return _summarise(scores.mean(axis=1, dtype=float), shares, covariance, model)


def linearise_scores(posterior: TopicPosterior, measure: str) -> LinearScores:
    topic, layout = posterior.topic, posterior.layout
    parsed = parse_measure(measure).with_min_grade(topic.min_grade)
    ranks = topic.pool.ranks[: layout.run_count]
    scores, gradient = expect(str(parsed), ranks, posterior.probabilities)
    gains = posterior.linearise(list_gains(parsed, np.array(layout.grades)))
    return LinearScores(scores, to_single(gradient), gains)


def compute_moments(posterior: TopicPosterior, measure: str) -> TopicMoments:
    scores, gradient, gains = linearise_scores(posterior, measure)
    return TopicMoments(scores, posterior.covary_sums(gains, gradient), gradient @ gains.jacobian)


def _normalise(weights: Floats | None, count: int) -> Floats:
    return np.full(count, 1 / count) if weights is None else weights / weights.sum()


def _summarise(
    by_topic: NDArray[np.float64], shares: Floats, covariance: Floats, model: RelevanceModel
) -> Estimate:
    inflation = model.parameters.compute_inflation(model.layout.run_count)
    value = shares @ by_topic
    inflated = inflation**2 * np.add(covariance, covariance.T, dtype=float) / 2
    margin = ndtri(0.975) * np.sqrt(np.maximum(inflated.diagonal(), 0))
    low, high = np.clip([value - margin, value + margin], 0, 1)
    return Estimate(value, low, high, inflated, by_topic, np.ones(len(by_topic), bool))
