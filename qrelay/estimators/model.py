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
from qrelay.estimators.expected import Floats, expect, gain_levels, needs_grades
from qrelay.measures import parse_measure
from qrelay.relevance.model import RelevanceModel, TopicPosterior, fit_relevance
from qrelay.relevance.posterior import to_single

# No model is quite true, so standard deviations are inflated to reach coverage in simulations.
INFLATION = 1.12
# Added to that, over the number of runs: few runs say little of each document.
FEW_RUNS_INFLATION = 0.6
# Added for graded measures, whose ideal ranking turns on a few high grades.
GRADES_INFLATION = 0.3
# Added for fully reliable machine labels.
LABELS_INFLATION = -0.15
# Selection bias: unjudged documents may differ from judged ones, however many are judged. So their
# latent scores share an offset with this standard deviation, unless labels are reliable.
OFFSET_SD = 0.2


class TopicMoments(NamedTuple):
    """Each run's expected score on one topic, and the components of their covariance."""

    scores: Floats
    # Runs by runs, given the campaign's weights.
    covariance: Floats
    # Thresholds by runs by features: the derivative of the scores with respect to those weights.
    jacobian: Floats
    # The derivative of each score with respect to an offset of all the unjudged latent scores.
    offset_gradient: Floats


class MomentAccumulator:
    """Accumulates the weighted mean of the topics' scores, and its covariance."""

    def __init__(self, shares: Floats) -> None:
        self.shares = shares / shares.sum()
        self.by_topic: list[Floats] = []
        self.covariance = self.jacobian = self.offset_gradient = np.zeros(())

    def add(self, moments: TopicMoments) -> None:
        share = self.shares[len(self.by_topic)]
        self.by_topic.append(moments.scores)
        self.covariance = self.covariance + share**2 * moments.covariance
        self.jacobian = self.jacobian + share * moments.jacobian
        self.offset_gradient = self.offset_gradient + share * moments.offset_gradient

    def mean(self) -> NDArray[np.float64]:
        return np.asarray(self.shares @ self.by_topic, float)

    def reducible_covariance(self, model: RelevanceModel) -> Floats:
        """Compute the covariance that further judgments can reduce: all but the offset's."""
        covariance, graded = self.covariance, len(self.jacobian) > 1
        for jacobian, fit in zip(self.jacobian, model.fits(graded=graded), strict=True):
            covariance = covariance + jacobian @ fit.weights.covariance @ jacobian.T
        inflation = INFLATION + FEW_RUNS_INFLATION / model.scales.run_count
        inflation += GRADES_INFLATION * graded + LABELS_INFLATION * model.scales.label_reliability
        return inflation**2 * (covariance + covariance.T) / 2

    def estimate(self, model: RelevanceModel) -> Estimate:
        offset = OFFSET_SD * (1 - model.scales.label_reliability) * self.offset_gradient
        value, covariance = self.mean(), self.reducible_covariance(model) + np.outer(offset, offset)
        margin = ndtri(0.975) * np.sqrt(np.maximum(covariance.diagonal(), 0))
        low, high = np.clip([value - margin, value + margin], 0, 1)
        is_scored = np.ones(len(self.by_topic), bool)
        return Estimate(value, low, high, covariance, np.array(self.by_topic), is_scored)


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
    even = np.ones(len(model.topics))
    accumulators = [
        (name, MomentAccumulator(even if shares is None else shares)) for name, shares in requests
    ]
    measures = {name for name, _ in requests}
    graded = any(needs_grades(parse_measure(name)) for name in measures)
    for topic_posterior in model.topic_posteriors(graded=graded):
        moments = {name: compute_moments(topic_posterior, name) for name in measures}
        for name, accumulator in accumulators:
            accumulator.add(moments[name])
    return [accumulator.estimate(model) for _, accumulator in accumulators]


def compute_moments(topic_posterior: TopicPosterior, measure: str) -> TopicMoments:
    parsed, probabilities = parse_measure(measure), topic_posterior.predict()
    scores, gradient = expect(measure, topic_posterior.topic.pool.ranks, probabilities)
    gradient = to_single(gradient)
    levels = gain_levels(parsed, probabilities)
    # The variance of each gain, less what the topic's weights account for below.
    noise = levels @ (2 * np.arange(levels.shape[1]) + 1) - levels.sum(axis=1) ** 2
    covariance, jacobian, offset_gradient = np.zeros(()), [], np.zeros(len(scores))
    for place, posterior in enumerate(
        topic_posterior.by_threshold[: None if needs_grades(parsed) else 1]
    ):
        no, yes = (
            gain_levels(parsed, topic_posterior.predict({place: answer})) for answer in (0, 1)
        )
        slope = (yes - no).sum(axis=1) * posterior.slope
        noise -= slope**2 * posterior.variance
        loadings = gradient * to_single(slope)
        covariance = covariance + posterior.covariance(loadings)
        jacobian.append(loadings @ posterior.jacobian)
        offset_gradient += loadings.sum(axis=1)
    covariance = covariance + (gradient * to_single(np.maximum(noise, 0))) @ gradient.T
    return TopicMoments(scores, covariance, np.array(jacobian), offset_gradient)
