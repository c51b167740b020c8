"""Imputation of subtopic judgments: whether a document is relevant, and then to which subtopics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.data.topics import sort_topics
from qrelay.imputation.imputer import SEED, Imputer, RunRows, replace_grades
from qrelay.imputation.patterns import draw_patterns, fit_pattern_prior
from qrelay.measures import Measure, require_form
from qrelay.measures.inputs.matches import Floats
from qrelay.measures.inputs.subtopics import Coverage, SubtopicJudgments
from qrelay.parameters import Parameters
from qrelay.relevance import fit_relevance
from qrelay.sampling.seeds import topic_rng

# The relevance model and the strategies use the other steps of a topic's random numbers.
_RANDOM_STEP = -9


class SubtopicImputer(Imputer[Coverage]):
    """Draws from the relevance model whether a document covers anything, and then its pattern."""

    def __init__(
        self, qrels: Qrels, topics: Sequence[TopicState], min_grade: int, parameters: Parameters
    ) -> None:
        self._grades, self._min_grade = qrels.subtopics, min_grade
        # Other files are read as plain qrels, in which only column 2 can mark a grade.
        self._kind = QrelsKind.SUBTOPICS if qrels.has_several_subtopics else QrelsKind.PLAIN
        states = [replace_grades(topic, qrels.grades[topic.topic], min_grade) for topic in topics]
        self.model = fit_relevance(states, parameters)
        self._prior = fit_pattern_prior(map(self._list_patterns, states))

    def draw(self) -> Iterator[Coverage]:
        for posterior in self.model.posteriors():
            topic, judged = posterior.topic, self._list_patterns(posterior.topic)
            wanted = posterior.draw_grades(self.draw_count, SEED) >= self._min_grade
            wanted &= ~topic.judged
            coverage = np.zeros((*wanted.shape, judged.shape[1]), bool)
            coverage[:, topic.relevant] = judged
            rng = topic_rng(SEED, topic.topic, _RANDOM_STEP)
            coverage[wanted] = draw_patterns(judged, wanted, self._prior, rng)
            yield np.ascontiguousarray(coverage.swapaxes(1, 2))

    def score(
        self, topic: TopicState, draws: Coverage, runs: RunRows, measures: Sequence[Measure]
    ) -> Iterator[Floats]:
        judgments = SubtopicJudgments(topic.pool.documents, draws)
        find_hits = cache(partial(judgments.find_hits, topic.pool.ranks[list(runs.values())]))
        for measure in measures:
            formula = require_form(measure, "diversity", QrelsKind.SUBTOPICS)
            yield formula(find_hits(measure.cutoff), judgments, measure)

    def build_qrels(self, topic: TopicState, draws: Coverage, index: int) -> Qrels:
        """Build qrels that list only what an inferred document covers, or else a single 0."""
        key, subtopics = topic.topic, self._list_subtopics(topic)
        inferred = {
            topic.pool.documents[place]: {
                subtopics[row]: self._min_grade for row in np.flatnonzero(draws[index, :, place])
            }
            or {subtopics[0]: 0}
            for place in np.flatnonzero(~topic.judged)
        }
        judged = Qrels.from_subtopics({key: self._grades[key]})
        return replace(judged, kind=self._kind, inferred=Qrels.from_subtopics({key: inferred}))

    def _list_subtopics(self, topic: TopicState) -> list[str]:
        return sort_topics(set().union(*self._grades[topic.topic].values()))

    def _list_patterns(self, topic: TopicState) -> NDArray[np.bool_]:
        """List what each judged relevant document covers, as documents by subtopics."""
        grades, subtopics = self._grades[topic.topic], self._list_subtopics(topic)
        relevant = (grades[topic.pool.documents[place]] for place in np.flatnonzero(topic.relevant))
        rows = [[by.get(key, 0) >= self._min_grade for key in subtopics] for by in relevant]
        return np.array(rows, bool).reshape(len(rows), len(subtopics))
