"""Ask for the judgment that says most about the pairs of runs that could still swap.

The loss is a quadratic form in the errors of the runs' MAPs. A judgment's value is how much of
that loss it is expected to remove, under the model of relevance.
"""

from collections.abc import Sequence

import numpy as np

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.estimators.expected import Floats, expect
from qrelay.estimators.model import Tally, assess_topic
from qrelay.relevance.features import Features, Scales, priors
from qrelay.relevance.model import Question, fit_relevance
from qrelay.relevance.posterior import Posterior, single
from qrelay.relevance.propagation import Weights
from qrelay.strategies.strategy import Strategy, StrategyState

# These two were chosen by replay. An error of this size in the level of all the scores counts as
# much as all the doubt about their order. That sends some judgments down the pool.
LEVEL_TOLERANCE = 0.12
# What a judgment reveals of the topic's other documents, later ones would partly reveal anyway.
SPILLOVER = 0.6
# A pick takes the campaign's weights as settled, and so needs fewer sweeps than a fit.
PICK_SWEEPS = 2
# Keeps the loss defined where runs are identical or nothing is in doubt.
LEAST_VARIANCE = 1e-8


class Adaptive(Strategy):
    summary = "Learns from every judgment, and asks for the one that best separates close runs."
    estimators = ("model",)
    is_sequential = True

    def learn(self, topics: Sequence[TopicState]) -> StrategyState:
        model = fit_relevance(topics)
        weights = model.relevance.weights
        tally, exposure = Tally(np.ones(len(topics))), np.zeros(())
        for belief in model.beliefs(graded=False):
            doubt = assess_topic(belief, "AP")
            tally.add(doubt)
            exposure = exposure + doubt.exposure[0] * belief.topic.judged.sum()
        stakes = _weigh_errors(tally.mean(), tally.reducible_covariance(model))
        # The weights matter only as far as they will still be in doubt when judging ends, and
        # only to topics as they will be then: as the judged ones are now.
        judged = max(1, sum(topic.judged.sum() for topic in topics))
        growth = 1 + sum(topic.remaining for topic in topics) / judged
        lasting = _foresee_covariance(weights, growth, model.scales.run_count)
        return {
            **{name: np.array(value) for name, value in model.scales._asdict().items()},
            "weights": weights.mean,
            "weight_covariance": weights.covariance,
            "stakes": stakes,
            "weight_stakes": stakes @ exposure @ lasting * len(topics) / judged,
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
    """How many of `count` further judgments each topic should get: fewer if the pools run out."""
    strategy_state = Adaptive().learn(topics)
    values = [
        -np.sort(-value_judgments(topic, strategy_state)[topic.unjudged])[:count]
        for topic in topics
    ]
    owners = np.repeat(np.arange(len(topics)), [len(each) for each in values])
    best = np.argsort(-np.concatenate(values), kind="stable")[:count]
    return np.bincount(owners[best], minlength=len(topics)).tolist()


def value_judgments(topic: TopicState, strategy_state: StrategyState) -> Floats:
    """The loss that judging each document would remove. Meaningless for one already judged."""
    posterior, stakes = _condition(topic, strategy_state), strategy_state["stakes"]
    chance, slope = posterior.chance, single(posterior.slope)
    variance = chance * (1 - chance)
    binary = Probabilities(chance, chance[:, None])
    expected = expect("AP", topic.pool.ranks[: len(stakes)], binary)
    influence = single(stakes) @ single(expected.gradient)
    # How the errors covary with each answer: by itself, through the topic, through the campaign.
    itself = influence * single(variance - SPILLOVER * slope**2 * posterior.variance)
    by_topic = posterior.covary(SPILLOVER * slope * influence)
    by_campaign = single(strategy_state["weight_stakes"]) @ posterior.exposure.T
    revealed = itself + slope * (by_topic + by_campaign)
    return np.einsum("rd,rd->d", revealed, revealed, dtype=float) / (variance + 1e-9)


def _condition(topic: TopicState, strategy_state: StrategyState) -> Posterior:
    scales = Scales(**{name: strategy_state[name].item() for name in Scales._fields})
    features = Features.of(topic, scales)
    weights = Weights(strategy_state["weights"], strategy_state["weight_covariance"])
    settled = Weights(weights.mean, np.zeros_like(weights.covariance))
    readings = Question(topic.min_grade).read(topic, features)
    for _ in range(PICK_SWEEPS):
        readings.revise(settled)
    return Posterior(features, readings, weights)


def _weigh_errors(scores: Floats, covariance: Floats) -> Floats:
    """A matrix whose product with the errors has the loss as its squared length."""
    identity = np.eye(len(scores))
    covariance = covariance + LEAST_VARIANCE * identity
    doubt = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance + identity
    gaps = np.subtract.outer(scores, scores)
    # How fast a pair's chance of being in the wrong order grows with the variance of its gap.
    closeness = np.exp(-0.5 * gaps**2 / doubt) / doubt * (1 - identity)
    pairs = np.diag(closeness.sum(axis=1)) - closeness
    # The pairs' part counts swaps, near enough, so it fades once none is likely.
    loss = pairs / (np.vdot(pairs, covariance) + 1e-3) + (LEVEL_TOLERANCE * len(gaps)) ** -2
    return np.linalg.cholesky(loss / loss.trace() + 1e-9 * identity).T


def _foresee_covariance(weights: Weights, growth: float, run_count: int) -> Floats:
    """The weights' covariance once there are `growth` times as many judgments like these."""
    prior = np.diag(priors(run_count)[1] ** -2)
    return np.linalg.inv(prior + growth * (np.linalg.inv(weights.covariance) - prior))
