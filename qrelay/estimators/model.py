"""Expected scores under the model of relevance, with the doubt that it leaves.

The covariance is the delta method's, from three sources: each document's own chance, each
topic's weights, and the campaign's weights. The last does not average out over topics.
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
from qrelay.relevance.model import Belief, RelevanceModel, fit_relevance
from qrelay.relevance.posterior import single

# No model is quite true, so standard deviations are widened until intervals hold in replays.
WIDENING = 1.12
# Added to that, over the number of runs: few runs say little of each document.
FEW_RUNS_WIDENING = 0.6
# Added for graded measures, whose ideal ranking turns on a few high grades.
GRADES_WIDENING = 0.3
# Added for fully trusted machine labels.
LABELS_WIDENING = -0.15
# What is never judged may differ from what is, however much that is. So all the unjudged
# documents' merits may be off together by about this much, unless trusted labels vouch for them.
DRIFT_SD = 0.2


class TopicDoubt(NamedTuple):
    scores: Floats
    # Runs by runs, were the campaign's weights known.
    covariance: Floats
    # Questions by runs by features: how the scores would move with those weights.
    exposure: Floats
    # How each score would move with all the unjudged documents' merits at once.
    drift: Floats


class Tally:
    """A weighted mean over topics."""

    def __init__(self, shares: Floats) -> None:
        self.shares = shares / shares.sum()
        self.by_topic: list[Floats] = []
        self.covariance = self.exposure = self.drift = np.zeros(())

    def add(self, doubt: TopicDoubt) -> None:
        share = self.shares[len(self.by_topic)]
        self.by_topic.append(doubt.scores)
        self.covariance = self.covariance + share**2 * doubt.covariance
        self.exposure = self.exposure + share * doubt.exposure
        self.drift = self.drift + share * doubt.drift

    def mean(self) -> NDArray[np.float64]:
        return np.asarray(self.shares @ self.by_topic, float)

    def reducible_covariance(self, model: RelevanceModel) -> Floats:
        """The doubt that the model sees, and that further judgments can be aimed at."""
        covariance, graded = self.covariance, len(self.exposure) > 1
        for exposure, fit in zip(self.exposure, model.fits(graded=graded), strict=True):
            covariance = covariance + exposure @ fit.weights.covariance @ exposure.T
        widening = WIDENING + FEW_RUNS_WIDENING / model.scales.run_count
        widening += GRADES_WIDENING * graded + LABELS_WIDENING * model.scales.trust
        return widening**2 * (covariance + covariance.T) / 2

    def estimate(self, model: RelevanceModel) -> Estimate:
        drift = DRIFT_SD * (1 - model.scales.trust) * self.drift
        value, covariance = self.mean(), self.reducible_covariance(model) + np.outer(drift, drift)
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
    """An estimate for each measure and its topic weights, in one pass over the topics."""
    even = np.ones(len(model.topics))
    tallies = [(name, Tally(even if shares is None else shares)) for name, shares in requests]
    measures = {name for name, _ in requests}
    graded = any(needs_grades(parse_measure(name)) for name in measures)
    for belief in model.beliefs(graded=graded):
        doubts = {name: assess_topic(belief, name) for name in measures}
        for name, tally in tallies:
            tally.add(doubts[name])
    return [tally.estimate(model) for _, tally in tallies]


def assess_topic(belief: Belief, measure: str) -> TopicDoubt:
    parsed, chances = parse_measure(measure), belief.chances()
    scores, influence = expect(measure, belief.topic.pool.ranks, chances)
    influence = single(influence)
    levels = gain_levels(parsed, chances)
    # The variance of each gain, less what the topic's weights account for below.
    noise = levels @ (2 * np.arange(levels.shape[1]) + 1) - levels.sum(axis=1) ** 2
    covariance, exposure, drift = np.zeros(()), [], np.zeros(len(scores))
    for place, posterior in enumerate(belief.posteriors[: None if needs_grades(parsed) else 1]):
        no, yes = (gain_levels(parsed, belief.chances({place: answer})) for answer in (0, 1))
        slope = (yes - no).sum(axis=1) * posterior.slope
        noise -= slope**2 * posterior.variance
        loads = influence * single(slope)
        covariance = covariance + posterior.covariance(loads)
        exposure.append(loads @ posterior.exposure)
        drift += loads.sum(axis=1)
    covariance = covariance + (influence * single(np.maximum(noise, 0))) @ influence.T
    return TopicDoubt(scores, covariance, np.array(exposure), drift)
