"""Active learning: picking the judgment that says most about the runs that could still swap.

The loss is a quadratic form in the errors of the runs' MAPs. A judgment's value is how much of
that loss it is expected to remove, under the relevance model.
"""

from collections.abc import Sequence

import numpy as np

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.estimators.expected import Floats, expect
from qrelay.estimators.model import MomentAccumulator, compute_moments
from qrelay.relevance.features import Features, FeatureScales, priors
from qrelay.relevance.model import GradeThreshold, fit_relevance
from qrelay.relevance.posterior import LatentPosterior, to_single
from qrelay.relevance.propagation import WeightPosterior
from qrelay.strategies.strategy import Strategy, StrategyState

# These two were chosen by simulation. An error of this size common to all the scores counts as
# much as all the uncertainty of their order. It sends some judgments down the pool.
LEVEL_TOLERANCE = 0.12
# Discounts what a judgment says about other documents, as later ones would partly say it anyway.
INDIRECT_DISCOUNT = 0.6
# A pick takes the campaign's weights as fixed, and so needs fewer sweeps than a fit.
PICK_SWEEPS = 2
# Keeps the loss defined where runs are identical or every score is certain.
MIN_VARIANCE = 1e-8


class Adaptive(Strategy):
    """Greedily picks the document with the greatest expected reduction in loss."""

    summary = "Learns from every judgment, and asks for the one that best separates close runs."
    estimators = ("model",)
    is_sequential = True

    def learn(self, topics: Sequence[TopicState]) -> StrategyState:
        model = fit_relevance(topics)
        weights = model.relevance.weights
        accumulator, jacobian = MomentAccumulator(np.ones(len(topics))), np.zeros(())
        for topic_posterior in model.topic_posteriors(graded=False):
            moments = compute_moments(topic_posterior, "AP")
            accumulator.add(moments)
            jacobian = jacobian + moments.jacobian[0] * topic_posterior.topic.judged.sum()
        loss_weights = _weigh_errors(accumulator.mean(), accumulator.reducible_covariance(model))
        # Only the weights' uncertainty at the end of judging matters. Topics will then depend on
        # the weights as the judged ones do now.
        judged = max(1, sum(topic.judged.sum() for topic in topics))
        growth = 1 + sum(topic.remaining for topic in topics) / judged
        final_covariance = _project_covariance(weights, growth, model.scales.run_count)
        return {
            **{name: np.array(value) for name, value in model.scales._asdict().items()},
            "weights": weights.mean,
            "weight_covariance": weights.covariance,
            "loss_weights": loss_weights,
            "campaign_loadings": loss_weights @ jacobian @ final_covariance * len(topics) / judged,
        }

    def pick(
        self, topic: TopicState, strategy_state: StrategyState, *, seed: int, count: int = 1
    ) -> list[int]:
        unjudged = np.flatnonzero(topic.unjudged)
        if not (topic.remaining and len(unjudged)):
            return []
        values = value_judgments(topic, strategy_state)[unjudged]
        return unjudged[np.argsort(-values, kind="stable")[:count]].tolist()


def allocate_top_up(topics: Sequence[TopicState], count: int) -> list[int]:
    """Divide `count` further judgments among the topics, or fewer if the pools run out."""
    strategy_state = Adaptive().learn(topics)
    values = [
        -np.sort(-value_judgments(topic, strategy_state)[topic.unjudged])[:count]
        for topic in topics
    ]
    owners = np.repeat(np.arange(len(topics)), [len(each) for each in values])
    best = np.argsort(-np.concatenate(values), kind="stable")[:count]
    return np.bincount(owners[best], minlength=len(topics)).tolist()


def value_judgments(topic: TopicState, strategy_state: StrategyState) -> Floats:
    """Compute the expected reduction in loss from judging each unjudged document."""
    posterior, loss_weights = _condition(topic, strategy_state), strategy_state["loss_weights"]
    probability, slope = posterior.probability, to_single(posterior.slope)
    variance = probability * (1 - probability)
    binary = Probabilities(probability, probability[:, None])
    expected = expect("AP", topic.pool.ranks[: len(loss_weights)], binary)
    gradient = to_single(loss_weights) @ to_single(expected.gradient)
    # The errors' covariance with each answer: directly, through the topic and through the campaign.
    direct = gradient * to_single(variance - INDIRECT_DISCOUNT * slope**2 * posterior.variance)
    by_topic = posterior.cross_covariance(INDIRECT_DISCOUNT * slope * gradient)
    by_campaign = to_single(strategy_state["campaign_loadings"]) @ posterior.jacobian.T
    covariances = direct + slope * (by_topic + by_campaign)
    return np.einsum("rd,rd->d", covariances, covariances, dtype=float) / (variance + 1e-9)


def _condition(topic: TopicState, strategy_state: StrategyState) -> LatentPosterior:
    scales = FeatureScales(**{name: strategy_state[name].item() for name in FeatureScales._fields})
    features = Features.of(topic, scales)
    weights = WeightPosterior(strategy_state["weights"], strategy_state["weight_covariance"])
    fixed = WeightPosterior(weights.mean, np.zeros_like(weights.covariance))
    sites = GradeThreshold(topic.min_grade).make_sites(topic, features)
    for _ in range(PICK_SWEEPS):
        sites.update(fixed)
    return LatentPosterior(features, sites, weights)


def _weigh_errors(scores: Floats, covariance: Floats) -> Floats:
    """Compute the loss weights: a matrix W such that the loss is |W @ errors| squared."""
    identity = np.eye(len(scores))
    covariance = covariance + MIN_VARIANCE * identity
    gap_variance = (
        np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance + identity
    )
    gaps = np.subtract.outer(scores, scores)
    # How fast a pair's probability of being in the wrong order grows with its gap's variance.
    closeness = np.exp(-0.5 * gaps**2 / gap_variance) / gap_variance * (1 - identity)
    pairs = np.diag(closeness.sum(axis=1)) - closeness
    # The pairs' term approximates the number of swaps, so it vanishes once none is likely.
    loss = pairs / (np.vdot(pairs, covariance) + 1e-3) + (LEVEL_TOLERANCE * len(gaps)) ** -2
    return np.linalg.cholesky(loss / loss.trace() + 1e-9 * identity).T


def _project_covariance(weights: WeightPosterior, growth: float, run_count: int) -> Floats:
    """Project the weights' covariance to `growth` times as many judgments like these."""
    prior = np.diag(priors(run_count)[1] ** -2)
    return np.linalg.inv(prior + growth * (np.linalg.inv(weights.covariance) - prior))
