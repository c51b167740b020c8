"""The relevance model of a campaign, which predicts the grade of each unjudged document.

It is a continuation-ratio model: a chain of grade thresholds, each with a binary fit of its own.
The first is the minimum relevant grade, which is all that AP and P@k need.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.relevance.features import Features, FeatureScales, Floats
from qrelay.relevance.posterior import LatentPosterior
from qrelay.relevance.propagation import Sites, WeightPosterior, propagate

# About the fitted weight of GPT-4o's grades on the TREC Deep Learning tracks.
RELIABLE_WEIGHT = 0.8


class GradeThreshold(NamedTuple):
    """The event that a grade is at least `grade`, given `floor` <= grade < `ceiling`."""

    grade: int
    floor: int = 0
    ceiling: float = np.inf

    def make_sites(self, topic: TopicState, features: Features) -> Sites:
        documents = np.flatnonzero((self.floor <= topic.grades) & (topic.grades < self.ceiling))
        return Sites(features, documents, topic.grades[documents] >= self.grade)


class ThresholdFit(NamedTuple):
    """The result of EP for one grade threshold."""

    threshold: GradeThreshold
    weights: WeightPosterior
    # For each topic.
    sites: list[Sites]


class TopicPosterior(NamedTuple):
    """One topic's posterior. The lists have an entry for each grade threshold."""

    topic: TopicState
    thresholds: list[GradeThreshold]
    by_threshold: list[LatentPosterior]

    def predict(self, given: dict[int, float] | None = None) -> Probabilities:
        """Compute grade probabilities. `given` fixes some thresholds' outcomes, by their index."""
        reaches: dict[float, Floats | float] = {0: 1.0, np.inf: 0.0}
        for place, (grade, floor, ceiling) in enumerate(self.thresholds):
            yes = (given or {}).get(place, self.by_threshold[place].probability)
            reaches[grade] = reaches[ceiling] + yes * (reaches[floor] - reaches[ceiling])
        levels = sorted(reaches)[1:-1]
        at_least = np.empty((len(self.topic.pool), int(levels[-1])))
        for column in range(at_least.shape[1]):
            probability = reaches[next(level for level in levels if level > column)]
            at_least[:, column] = np.where(
                self.topic.judged, self.topic.grades > column, probability
            )
        return Probabilities(at_least[:, self.topic.min_grade - 1], at_least)


class RelevanceModel:
    """The model fitted to a campaign's judgments. Finer grades are fitted on first use."""

    def __init__(self, topics: Sequence[TopicState]) -> None:
        self.topics = topics
        self.scales = FeatureScales.of(topics)
        (self.relevance,) = self._fit([GradeThreshold(topics[0].min_grade)])
        # Empirical Bayes: the labels' weight in one fit sets the priors of a second.
        if label_weight := abs(float(self.relevance.weights.mean[0])):
            self.scales = self.scales._replace(
                label_reliability=min(label_weight / RELIABLE_WEIGHT, 1.0)
            )
            (self.relevance,) = self._fit([self.relevance.threshold])

    def fits(self, *, graded: bool) -> list[ThresholdFit]:
        return [self.relevance, *self._finer_fits] if graded else [self.relevance]

    def topic_posteriors(self, *, graded: bool) -> Iterator[TopicPosterior]:
        """Yield the topics' posteriors one at a time, since each is far larger than its pool."""
        fits = self.fits(graded=graded)
        for index, topic in enumerate(self.topics):
            features = Features.of(topic, self.scales)
            posteriors = [LatentPosterior(features, fit.sites[index], fit.weights) for fit in fits]
            yield TopicPosterior(topic, [fit.threshold for fit in fits], posteriors)

    @cached_property
    def grade_probabilities(self) -> list[Probabilities]:
        return [posterior.predict() for posterior in self.topic_posteriors(graded=True)]

    @cached_property
    def probabilities(self) -> list[Floats]:
        """For each topic, the probability that each pooled document is relevant."""
        return [posterior.predict().relevant for posterior in self.topic_posteriors(graded=False)]

    @cached_property
    def _finer_fits(self) -> list[ThresholdFit]:
        """The fits for the other grades in use, outwards from the minimum relevant grade."""
        least = self.relevance.threshold.grade
        given = np.unique(np.concatenate([topic.grades for topic in self.topics])).tolist()
        above = [least, *(grade for grade in given if grade > least)]
        below = [least, *(grade for grade in reversed(given) if 0 < grade < least)]
        return self._fit(
            [GradeThreshold(grade, floor=last) for last, grade in pairwise(above)]
            + [GradeThreshold(grade, ceiling=last) for last, grade in pairwise(below)]
        )

    def _fit(self, thresholds: list[GradeThreshold]) -> list[ThresholdFit]:
        sites: dict[GradeThreshold, list[Sites]] = {threshold: [] for threshold in thresholds}
        for topic in self.topics if thresholds else ():
            features = Features.of(topic, self.scales)
            for threshold in thresholds:
                sites[threshold].append(threshold.make_sites(topic, features))
        return [
            ThresholdFit(threshold, propagate(every, self.scales.run_count), every)
            for threshold, every in sites.items()
        ]


def fit_relevance(topics: Sequence[TopicState]) -> RelevanceModel:
    """Fit the model to topics of the same runs, however their judgments were picked."""
    return RelevanceModel(topics)
