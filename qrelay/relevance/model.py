"""Fitting the model by expectation propagation (Minka, 2001).

A document's merit is `features . weights + departure`, with weights that the campaign shares and
a Gaussian process for each topic's departures. Its grade is the number of thresholds that the
merit, plus standard normal noise, exceeds. The threshold of the least relevant grade is 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from qrelay.evidence import Evidence
from qrelay.chances import Chances
from qrelay.relevance.features import Features, Floats, Scales, priors

SWEEPS = 8
DAMPING = 0.75


class Campaign(NamedTuple):
    """What all topics share."""

    scales: Scales
    weights: Floats
    weight_covariance: Floats
    thresholds: Floats


def density(z: Floats) -> Floats:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


class Sites:
    """A topic's judgments, each stood in for by a noisy Gaussian reading of its merit."""

    def __init__(self, features: Features, topic: Evidence) -> None:
        self.documents = np.flatnonzero(topic.judged)
        self.grades = topic.grades[self.documents]
        self.features = features.rows(self.documents)
        self.kernel = self.features.kernel(self.features)
        self.precision = np.full(len(self.documents), 0.4)
        self.reading = np.where(topic.relevant[self.documents], 1.5, -1.5)
        self._invert()

    def _invert(self) -> None:
        self.inverse = np.linalg.inv(self.kernel + np.diag(1 / self.precision))
        self.leverage = self.inverse @ self.features.linear

    def pull(self, weights: Floats) -> Floats:
        return self.inverse @ self.reading - self.leverage @ weights

    def cavity(self, weights: Floats, covariance: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of each merit, given every judgment but its own."""
        diagonal = self.inverse.diagonal() - ((self.leverage @ covariance) * self.leverage).sum(1)
        return self.reading - self.pull(weights) / diagonal, 1 / diagonal - 1 / self.precision

    def update(self, mean: Floats, variance: Floats, thresholds: Floats) -> None:
        edges = np.concatenate([[-1e3], thresholds, [1e3]])
        spread = np.sqrt(1 + variance)
        low, high = (edges[self.grades] - mean) / spread, (edges[self.grades + 1] - mean) / spread
        mass = np.maximum(
            np.where(low > 0, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low)), 1e-300
        )
        shift = (density(low) - density(high)) / mass
        shrink = np.clip(shift**2 + (high * density(high) - low * density(low)) / mass, 1e-6, 1)
        precision = shrink / (spread**2 - shrink * variance)
        reading = mean + spread * shift / shrink
        natural = DAMPING * precision * reading + (1 - DAMPING) * self.precision * self.reading
        self.precision = DAMPING * precision + (1 - DAMPING) * self.precision
        self.reading = natural / self.precision
        self._invert()


class Posterior:
    """What is known of the merit of each of a topic's documents."""

    def __init__(
        self, topic: Evidence, features: Features, sites: Sites, campaign: Campaign
    ) -> None:
        self.topic, self.features, self.sites, self.campaign = topic, features, sites, campaign
        self._cross = features.kernel(sites.features)
        # How each merit would move with the shared weights.
        self.exposure = features.linear - self._cross @ sites.leverage
        mean = features.linear @ campaign.weights + self._cross @ sites.pull(campaign.weights)
        variance = (
            features.kernel_diagonal()
            - ((self._cross @ sites.inverse) * self._cross).sum(1)
            + ((self.exposure @ campaign.weight_covariance) * self.exposure).sum(1)
        )
        spread = np.sqrt(1 + variance)[:, None]
        z = (mean[:, None] - campaign.thresholds) / spread
        known = topic.grades[:, None] > np.arange(len(campaign.thresholds))
        at_least = np.where(topic.judged[:, None], known, ndtr(z))
        self.chances = Chances(at_least[:, topic.min_grade - 1], at_least)
        # How fast each chance rises with merit.
        self.slopes = np.where(topic.judged[:, None], 0, density(z) / spread)
        self.own_variance = variance - (
            (self.exposure @ campaign.weight_covariance) * self.exposure
        ).sum(1)

    def covary(self, loads: Floats) -> Floats:
        """The covariance of each sum `loads @ merit` with each merit, the weights held fixed."""
        prior = loads @ self.features.kernel(self.features)
        return prior - (loads @ self._cross) @ self.sites.inverse @ self._cross.T


@dataclass(frozen=True)
class RelevanceModel:
    topics: Sequence[Evidence]
    campaign: Campaign
    sites: Sequence[Sites]

    def posteriors(self) -> Iterator[Posterior]:
        for topic, sites in zip(self.topics, self.sites, strict=True):
            yield Posterior(topic, Features.of(topic, self.campaign.scales), sites, self.campaign)

    @cached_property
    def chances(self) -> list[Chances]:
        return [posterior.chances for posterior in self.posteriors()]

    @property
    def probabilities(self) -> list[Floats]:
        """For each topic, the chance that each pooled document is relevant."""
        return [chances.relevant for chances in self.chances]


def fit_relevance(topics: Sequence[Evidence]) -> RelevanceModel:
    """Fit to one or more topics of the same runs, however their judgments were picked."""
    scales = Scales.of(topics)
    every = [Sites(Features.of(topic, scales), topic) for topic in topics]
    grades = np.concatenate([sites.grades for sites in every])
    min_grade = topics[0].min_grade
    top = max(min_grade, grades.max(initial=0))
    shares = np.array([(grades > g).sum() + 1 - (g + 1) / (top + 1) for g in range(top)])
    thresholds = -1.5 * ndtri(shares / (len(grades) + 1))
    thresholds -= thresholds[min_grade - 1]
    for _ in range(SWEEPS):
        weights, covariance = _solve_weights(every, len(scales.run_weights))
        for sites in every:
            sites.update(*sites.cavity(weights, covariance), thresholds)
    campaign = Campaign(scales, *_solve_weights(every, len(scales.run_weights)), thresholds)
    return RelevanceModel(topics, campaign, every)


def condition(topic: Evidence, campaign: Campaign) -> Posterior:
    """One topic's posterior, taking what the campaign shares as settled."""
    features = Features.of(topic, campaign.scales)
    sites = Sites(features, topic)
    settled = np.zeros_like(campaign.weight_covariance)
    for _ in range(SWEEPS // 2):
        sites.update(*sites.cavity(campaign.weights, settled), campaign.thresholds)
    return Posterior(topic, features, sites, campaign)


def _solve_weights(every: Sequence[Sites], run_count: int) -> tuple[Floats, Floats]:
    mean, spread, _ = priors(run_count)
    precision, natural = np.diag(spread**-2), mean * spread**-2
    for sites in every:
        precision += sites.features.linear.T @ sites.leverage
        natural += sites.reading @ sites.leverage
    covariance = np.linalg.inv(precision)
    return covariance @ natural, covariance
