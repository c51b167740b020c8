"""Active learning: picking the judgment that most reduces uncertainty about the runs' order.

The loss is a quadratic form in the errors of the runs' mean scores. A judgment's value is how much
of that loss it is expected to remove, under the relevance model.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from pydantic import TypeAdapter

from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import MomentAccumulator, compute_moments, linearise_scores
from qrelay.parameters import FITTED, ParameterFile
from qrelay.relevance import RelevanceModel, TopicPosterior, fit_relevance
from qrelay.relevance.features import Features, Floats, Layout, list_priors, to_single
from qrelay.relevance.propagation import Sites, WeightPosterior
from qrelay.strategies.strategy import Strategy, StrategyState

# A pick takes the campaign's weights as fixed, and so needs fewer sweeps than a fit.
PICK_SWEEPS = 2
# Keeps the loss defined where runs are identical or every score is certain.
MIN_VARIANCE = 1e-8

_LAYOUT_JSON = TypeAdapter(Layout)


class Adaptive(Strategy):
    """Greedily picks the document with the greatest expected reduction in loss."""

    summary = "Learns from every judgment, and asks for the one that best separates close runs."
    estimators = ("model",)
    is_sequential = True

    def __init__(self, parameters: ParameterFile = FITTED) -> None:
        self.parameters = parameters

    def learn(self, topics: Sequence[TopicState], measure: str = "AP") -> StrategyState:
        model = fit_relevance(topics, self.parameters.relevance)
        accumulator, jacobian = MomentAccumulator(model), np.zeros(())
        for posterior in model.posteriors():
            moments = compute_moments(posterior, measure)
            accumulator.add(moments)
            jacobian = jacobian + moments.jacobian * posterior.topic.judged.sum()
        loss_weights = self._weigh_errors(accumulator.estimate())
        # Only the weights' uncertainty at the end of judging matters. Topics will then depend on
        # the weights as the judged ones do now.
        judged = max(1, sum(topic.judged.sum() for topic in topics))
        growth = 1 + sum(topic.remaining for topic in topics) / judged
        final_covariance = _project_covariance(model, growth)
        return {
            "measure": np.array(measure),
            "layout": np.array(_LAYOUT_JSON.dump_json(model.layout)),
            "weights": model.weights.mean,
            "loss_weights": to_single(loss_weights),
            "campaign_loadings": to_single(
                loss_weights @ jacobian @ final_covariance * len(topics) / judged
            ),
        }

    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        unjudged = np.flatnonzero(topic.unjudged)
        if not (topic.remaining and len(unjudged)):
            return []
        values = self.value_judgments(topic, strategy_state)[unjudged]
        return unjudged[np.argsort(-values, kind="stable")[:count]].tolist()

    def value_judgments(self, topic: TopicState, strategy_state: StrategyState) -> Floats:
        """Compute the expected reduction in loss from judging each unjudged document."""
        posterior = _condition(topic, strategy_state)
        _, gradient, gains = linearise_scores(posterior, strategy_state["measure"].item())
        gradient = strategy_state["loss_weights"] @ gradient
        discount = self.parameters.adaptive.indirect_discount
        # The errors' covariance with each gain: directly, through the topic and the campaign.
        covariances = gradient * (gains.variance - discount * gains.explained)
        covariances += discount * posterior.covary_with_gains(gains, gradient)
        covariances += strategy_state["campaign_loadings"] @ gains.jacobian.T
        squares = np.einsum("rd,rd->d", covariances, covariances, dtype=float)
        return squares / (gains.variance + 1e-9)

    def _weigh_errors(self, estimate: Estimate) -> Floats:
        """Compute the loss weights: a matrix W such that the loss is |W @ errors| squared."""
        identity = np.eye(len(estimate.value))
        covariance = estimate.covariance + MIN_VARIANCE * identity
        variances = covariance.diagonal()
        gap_variance = np.maximum(np.add.outer(variances, variances) - 2 * covariance, MIN_VARIANCE)
        gaps = np.subtract.outer(estimate.value, estimate.value)
        # How fast a pair's probability of being in the wrong order grows with its gap's variance.
        closeness = np.exp(-0.5 * gaps**2 / gap_variance) / gap_variance * (1 - identity)
        pairs = np.diag(closeness.sum(axis=1)) - closeness
        # The pairs' term approximates the number of swaps, so it vanishes once none is likely.
        swaps = np.vdot(closeness, gap_variance) / 2
        # The second term is for the error common to all scores. It never outweighs the first.
        tolerance = self.parameters.adaptive.common_error_tolerance
        loss = pairs / (swaps + 1e-3) + 1 / (len(gaps) ** 2 * tolerance**2 + covariance.sum())
        return np.linalg.cholesky(loss / loss.trace() + 1e-9 * identity).T


def allocate_top_up(
    topics: Sequence[TopicState],
    count: int,
    measure: str = "AP",
    parameters: ParameterFile = FITTED,
) -> list[int]:
    """Divide `count` further judgments among the topics, or fewer if the pools run out."""
    strategy = Adaptive(parameters)
    strategy_state = strategy.learn(topics, measure)
    values = []
    for topic in topics:
        first = -np.sort(-strategy.value_judgments(topic, strategy_state)[topic.unjudged])[:count]
        # Each value is that of judging a document next. It falls as the topic's judgments grow.
        known = topic.judged.sum() + 2
        values.append(first * known / (known + np.arange(len(first))))
    owners = np.repeat(np.arange(len(topics)), [len(each) for each in values])
    best = np.argsort(-np.concatenate(values), kind="stable")[:count]
    return np.bincount(owners[best], minlength=len(topics)).tolist()


def _condition(topic: TopicState, strategy_state: StrategyState) -> TopicPosterior:
    layout, mean = _load_layout(strategy_state["layout"].item()), strategy_state["weights"]
    weights = WeightPosterior(mean, np.zeros((len(mean), len(mean))))
    features = Features.of(topic, layout)
    sites = Sites(features, topic.grades, layout)
    for _ in range(PICK_SWEEPS):
        sites.update(weights)
    return TopicPosterior(topic, layout, features, sites, weights)


@lru_cache(maxsize=16)
def _load_layout(stored: bytes) -> Layout:
    return _LAYOUT_JSON.validate_json(stored)


def _project_covariance(model: RelevanceModel, growth: float) -> Floats:
    """Project the weights' covariance to `growth` times as many judgments like these."""
    prior = np.diag(list_priors(model.layout)[1] ** -2)
    return np.linalg.inv(prior + growth * (np.linalg.inv(model.weights.covariance) - prior))
