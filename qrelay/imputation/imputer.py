"""The interface for drawing a campaign's missing judgments, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import UNJUDGED, Qrels
from qrelay.data.topic_state import TopicState
from qrelay.measures import Measure
from qrelay.measures.inputs.matches import Floats
from qrelay.relevance import RelevanceModel

# One topic's draws.
Draws = TypeVar("Draws")
# Each run's row in the pools, by its name.
RunRows = Mapping[str, int]

# The simulation error of a mean over this many draws is a tenth of its standard deviation.
DRAW_COUNT = 128
# Fixed, so that the estimates are a function of the judgments alone.
SEED = 0


class Imputer(ABC, Generic[Draws]):
    """Draws every pooled document's judgments from their posterior, and scores runs on them."""

    # Its topics are the imputer's, in the same order.
    model: RelevanceModel
    draw_count = DRAW_COUNT

    @abstractmethod
    def draw(self) -> Iterator[Draws]:
        """Yield each topic's draws. They are the same on every call."""

    @abstractmethod
    def score(
        self, topic: TopicState, draws: Draws, runs: RunRows, measures: Sequence[Measure]
    ) -> Iterator[Floats]:
        """Yield each measure's scores, as draws by the runs that `select_runs` gives."""

    @abstractmethod
    def build_qrels(self, topic: TopicState, draws: Draws, index: int) -> Qrels:
        """Build a topic's completed qrels from one of its draws."""

    def select_runs(self, runs: RunRows, measure: Measure) -> list[str]:
        """Select the runs that have a score by this measure."""
        return list(runs)

    def score_draws(self, runs: RunRows, measures: Sequence[Measure]) -> list[Floats]:
        """Compute each measure's scores, as topics by draws by runs."""
        shape = len(self.model.topics), self.draw_count
        tables = [np.empty((*shape, len(self.select_runs(runs, m)))) for m in measures]
        for row, (topic, draws) in enumerate(zip(self.model.topics, self.draw(), strict=True)):
            for table, scores in zip(tables, self.score(topic, draws, runs, measures), strict=True):
                table[row] = scores
        return tables

    def estimate_means(
        self, runs: RunRows, measures: Sequence[Measure], scores: list[Floats]
    ) -> list[Floats]:
        """Give each measure's estimates of the runs' mean scores, given `score_draws`."""
        return [table.mean(axis=(0, 1)) for table in scores]

    def refine(
        self,
        topic: TopicState,
        draws: Draws,
        index: int,
        runs: RunRows,
        measures: Sequence[Measure],
        error: Floats,
    ) -> Floats:
        """Alter a draw in place to reduce the error of the total scores. Return what is left."""
        return error


def replace_grades(topic: TopicState, grades: Mapping[str, int], min_grade: int) -> TopicState:
    """Give a topic other judgments. Junk (-2) was judged, and is not relevant."""
    listed = np.array([grades.get(document, UNJUDGED) for document in topic.pool.documents])
    known = np.where(listed < UNJUDGED, 0, listed).astype(np.int16)
    return replace(topic, grades=known, min_grade=min_grade)


def name_grades(
    topic: TopicState, grades: NDArray[np.integer], kept: NDArray[np.bool_]
) -> dict[str, dict[str, int]]:
    """Key the kept documents' grades by their topic and their ids."""
    documents = (topic.pool.documents[place] for place in np.flatnonzero(kept))
    return {topic.topic: dict(zip(documents, grades[kept].tolist(), strict=True))}
