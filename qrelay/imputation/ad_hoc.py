"""Imputation of ad hoc judgments: one grade for each document."""

from collections.abc import Iterator, Sequence

import numpy as np

from qrelay.data.qrels import Qrels
from qrelay.data.topic_state import TopicState
from qrelay.estimators.expected import expect
from qrelay.imputation.imputer import SEED, Imputer, RunRows, name_grades, replace_grades
from qrelay.imputation.refinement import Grades, refine_grades
from qrelay.measures import Measure, require_form
from qrelay.measures.inputs.matches import Floats, match_draws
from qrelay.parameters import Parameters
from qrelay.relevance import fit_relevance

# These draws are only candidates for completed qrels. With more topics their errors cancel
# better, so each topic needs fewer.
_TOTAL_DRAWS, _FEWEST_DRAWS, _MOST_DRAWS = 6400, 16, 512


class AdHocImputer(Imputer[Grades]):
    """Draws grades from the relevance model, whose own estimates are its expected scores."""

    def __init__(
        self, qrels: Qrels, topics: Sequence[TopicState], min_grade: int, parameters: Parameters
    ) -> None:
        states = [replace_grades(topic, qrels.grades[topic.topic], min_grade) for topic in topics]
        self.model = fit_relevance(states, parameters)
        self.draw_count = min(max(_TOTAL_DRAWS // len(topics), _FEWEST_DRAWS), _MOST_DRAWS)

    def draw(self) -> Iterator[Grades]:
        return (each.draw_grades(self.draw_count, SEED) for each in self.model.posteriors())

    def score(
        self, topic: TopicState, draws: Grades, runs: RunRows, measures: Sequence[Measure]
    ) -> Iterator[Floats]:
        match = match_draws(topic.pool.ranks[list(runs.values())], draws)
        for measure in measures:
            yield require_form(measure, "plain", "qrels")(match, measure).reshape(len(draws), -1)

    def build_qrels(self, topic: TopicState, draws: Grades, index: int) -> Qrels:
        inferred = Qrels(name_grades(topic, draws[index], ~topic.judged))
        return Qrels(name_grades(topic, topic.grades, topic.judged), inferred=inferred)

    def refine(
        self,
        topic: TopicState,
        draws: Grades,
        index: int,
        runs: RunRows,
        measures: Sequence[Measure],
        error: Floats,
    ) -> Floats:
        def score(grades: Grades) -> Floats:
            return np.hstack(list(self.score(topic, grades[None], runs, measures)))[0]

        others, ranks = error - score(draws[index]), topic.pool.ranks[list(runs.values())]
        draws[index] = refine_grades(
            draws[index], draws, lambda grades: others + score(grades), ranks, measures
        )
        return others + score(draws[index])

    def estimate_means(
        self, runs: RunRows, measures: Sequence[Measure], scores: list[Floats]
    ) -> list[Floats]:
        totals = np.zeros((len(measures), len(runs)))
        for posterior in self.model.posteriors():
            ranks = posterior.topic.pool.ranks[list(runs.values())]
            totals += [expect(str(m), ranks, posterior.probabilities).scores for m in measures]
        return list(totals / len(self.model.topics))
