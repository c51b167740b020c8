"""Imputation of session judgments: a grade for the first query and one for the reformulation."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.imputation.imputer import SEED, Imputer, RunRows, name_grades, replace_grades
from qrelay.measures import Measure, require_form
from qrelay.measures.inputs.matches import Floats, Ints, match_draws
from qrelay.measures.inputs.sessions import SessionTopic, find_first_list, parse_list_name
from qrelay.measures.ndcg import exponential_gain
from qrelay.measures.session_ndcg import takes_session_gains
from qrelay.parameters import Parameters
from qrelay.relevance import fit_relevance


class SessionImputer(Imputer[SessionTopic]):
    """Draws each query's grades from a relevance model of its own.

    Both models use the same random numbers, which correlates their errors, as a document's two
    grades usually are.
    """

    def __init__(
        self, qrels: Qrels, topics: Sequence[TopicState], min_grade: int, parameters: Parameters
    ) -> None:
        self._qrels = qrels
        self.model, self._second_model = (
            fit_relevance(
                [replace_grades(t, grades.get(t.topic, {}), min_grade) for t in topics], parameters
            )
            for grades in (qrels.grades, qrels.second_grades)
        )

    def draw(self) -> Iterator[SessionTopic]:
        for pair in zip(self.model.posteriors(), self._second_model.posteriors(), strict=True):
            yield SessionTopic(*(each.draw_grades(self.draw_count, SEED) for each in pair))

    def select_runs(self, runs: RunRows, measure: Measure) -> list[str]:
        """Select every list, or for a session measure the second lists, RL2 and RL3."""
        return [run for run in runs if not (measure.definition.session and _is_first(run))]

    def score(
        self, topic: TopicState, draws: SessionTopic, runs: RunRows, measures: Sequence[Measure]
    ) -> Iterator[Floats]:
        for measure in measures:
            names = self.select_runs(runs, measure)
            ranks = topic.pool.ranks[[runs[name] for name in names]].astype(np.intp)
            if formula := measure.definition.session:
                first = topic.pool.ranks[[runs[find_first_list(name, runs)] for name in names]]
                yield formula(draws, first.astype(np.intp), ranks, measure)
            else:
                yield _score_lists(draws, ranks, np.fromiter(map(_is_first, names), bool), measure)

    def build_qrels(self, topic: TopicState, draws: SessionTopic, index: int) -> Qrels:
        key, kind = topic.topic, QrelsKind.SESSION
        first, second = (name_grades(topic, grades[index], ~topic.judged) for grades in draws)
        return Qrels(
            {key: self._qrels.grades[key]},
            kind,
            second_grades={key: self._qrels.second_grades[key]},
            inferred=Qrels(first, kind, second_grades=second),
        )


def _score_lists(
    draws: SessionTopic, ranks: Ints, is_first: NDArray[np.bool_], measure: Measure
) -> Floats:
    """Score each list by the grades for its own query."""
    formula = require_form(measure, "plain", QrelsKind.SESSION)
    scores = np.empty((len(draws.first), len(ranks)))
    for grades, lists in zip(draws, (is_first, ~is_first), strict=True):
        gains = exponential_gain(grades) if takes_session_gains(measure) else grades
        by_list = formula(match_draws(ranks[lists], gains), measure)
        scores[:, lists] = by_list.reshape(len(grades), lists.sum())
    return scores


def _is_first(run_name: str) -> bool:
    return parse_list_name(run_name)[1] == 1
