"""The model of a campaign: whether each document is relevant, and then what its grade is.

A grade is reached by a chain of yes-or-no questions, each with a fit of its own (a
continuation-ratio model). The first is "is it relevant?", which is all that AP and P@k need.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from qrelay.data.probabilities import Probabilities
from qrelay.data.topic_state import TopicState
from qrelay.relevance.features import Features, Floats, Scales
from qrelay.relevance.posterior import Posterior
from qrelay.relevance.propagation import Readings, Weights, propagate

# About what GPT-4o's grades earn on the TREC Deep Learning tracks.
TRUSTED_WEIGHT = 0.8


class Question(NamedTuple):
    """Is the grade at least `grade`, given that it is at least `floor` and below `ceiling`?"""

    grade: int
    floor: int = 0
    ceiling: float = np.inf

    def read(self, topic: TopicState, features: Features) -> Readings:
        documents = np.flatnonzero((self.floor <= topic.grades) & (topic.grades < self.ceiling))
        return Readings(features, documents, topic.grades[documents] >= self.grade)


class Fit(NamedTuple):
    question: Question
    weights: Weights
    # For each topic.
    readings: list[Readings]


class Belief(NamedTuple):
    """What the model holds of one topic. The lists have an entry for each question."""

    topic: TopicState
    questions: list[Question]
    posteriors: list[Posterior]

    def chances(self, given: dict[int, float] | None = None) -> Probabilities:
        """`given` settles the answers to some questions, by their place in the list."""
        reaches: dict[float, Floats | float] = {0: 1.0, np.inf: 0.0}
        for place, (grade, floor, ceiling) in enumerate(self.questions):
            yes = (given or {}).get(place, self.posteriors[place].chance)
            reaches[grade] = reaches[ceiling] + yes * (reaches[floor] - reaches[ceiling])
        levels = sorted(reaches)[1:-1]
        at_least = np.empty((len(self.topic.pool), int(levels[-1])))
        for column in range(at_least.shape[1]):
            chance = reaches[next(level for level in levels if level > column)]
            at_least[:, column] = np.where(self.topic.judged, self.topic.grades > column, chance)
        return Probabilities(at_least[:, self.topic.min_grade - 1], at_least)


class RelevanceModel:
    def __init__(self, topics: Sequence[TopicState]) -> None:
        self.topics = topics
        self.scales = Scales.of(topics)
        (self.relevance,) = self._fit([Question(topics[0].min_grade)])
        # Empirical Bayes: the weight that the labels earn in one fit sets the priors of a second.
        if earned := abs(float(self.relevance.weights.mean[0])):
            self.scales = self.scales._replace(trust=min(earned / TRUSTED_WEIGHT, 1.0))
            (self.relevance,) = self._fit([self.relevance.question])

    def fits(self, *, graded: bool) -> list[Fit]:
        return [self.relevance, *self._finer_fits] if graded else [self.relevance]

    def beliefs(self, *, graded: bool) -> Iterator[Belief]:
        """One topic at a time, since a belief is many times the size of its pool."""
        fits = self.fits(graded=graded)
        for index, topic in enumerate(self.topics):
            features = Features.of(topic, self.scales)
            posteriors = [Posterior(features, fit.readings[index], fit.weights) for fit in fits]
            yield Belief(topic, [fit.question for fit in fits], posteriors)

    @cached_property
    def chances(self) -> list[Probabilities]:
        return [belief.chances() for belief in self.beliefs(graded=True)]

    @cached_property
    def probabilities(self) -> list[Floats]:
        """For each topic, the chance that each pooled document is relevant."""
        return [belief.chances().relevant for belief in self.beliefs(graded=False)]

    @cached_property
    def _finer_fits(self) -> list[Fit]:
        """Outwards from the least relevant grade, through the grades that people have given."""
        least = self.relevance.question.grade
        given = np.unique(np.concatenate([topic.grades for topic in self.topics])).tolist()
        above = [least, *(grade for grade in given if grade > least)]
        below = [least, *(grade for grade in reversed(given) if 0 < grade < least)]
        return self._fit(
            [Question(grade, floor=last) for last, grade in pairwise(above)]
            + [Question(grade, ceiling=last) for last, grade in pairwise(below)]
        )

    def _fit(self, questions: list[Question]) -> list[Fit]:
        readings: dict[Question, list[Readings]] = {question: [] for question in questions}
        for topic in self.topics if questions else ():
            features = Features.of(topic, self.scales)
            for question in questions:
                readings[question].append(question.read(topic, features))
        return [
            Fit(question, propagate(every, self.scales.run_count), every)
            for question, every in readings.items()
        ]


def fit_relevance(topics: Sequence[TopicState]) -> RelevanceModel:
    """Fit to one or more topics of the same runs, however their judgments were picked."""
    return RelevanceModel(topics)
