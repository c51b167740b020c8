"""One topic's subtopic judgments."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from qrelay.measures.inputs.matches import Floats, RankedGrades, rank_draws

# Draws by subtopics by documents: whether the document is relevant to the subtopic.
Coverage = NDArray[np.bool_]


class SubtopicJudgments:
    """Which documents are relevant to which subtopics, in one or more draws of the judgments.

    Hits have a list for each draw, subtopic and run, in that order.
    """

    def __init__(self, documents: Sequence[str], coverage: Coverage) -> None:
        self.documents, self._coverage = documents, coverage
        # Draws by subtopics.
        self.relevant_counts = coverage.sum(axis=2)
        self._subtopic_counts = np.maximum((self.relevant_counts > 0).sum(axis=1, keepdims=True), 1)
        self._ideals: dict[tuple[float, int | None], RankedGrades] = {}

    @classmethod
    def from_grades(
        cls, grades: Mapping[str, Mapping[str, int]], min_grade: int
    ) -> "SubtopicJudgments":
        """Build a single draw from each document's grades by subtopic."""
        relevant = [d for d, by in grades.items() if max(by.values(), default=0) >= min_grade]
        subtopics = sorted({subtopic for by in grades.values() for subtopic in by})
        rows = [[grades[d].get(key, 0) >= min_grade for d in relevant] for key in subtopics]
        return cls(relevant, np.array(rows, bool).reshape(1, len(subtopics), len(relevant)))

    def find_hits(self, ranks: NDArray[np.integer], cutoff: int | None) -> RankedGrades:
        """Find where the runs retrieve each subtopic. `ranks` is runs by documents."""
        return rank_draws(ranks, _flatten(self._coverage), cutoff)

    def find_ideal_hits(self, alpha: float, cutoff: int | None) -> RankedGrades:
        if (alpha, cutoff) not in self._ideals:
            ideal = self._rank_greedily(alpha, cutoff)
            ranks = np.arange(ideal.shape[2])[None] + 1
            self._ideals[alpha, cutoff] = rank_draws(ranks, _flatten(ideal))
        return self._ideals[alpha, cutoff]

    def average(self, scores: Floats, weights: Floats | None = None) -> Floats:
        """Average the lists' scores over the subtopics that have a relevant document."""
        draws, subtopics = self.relevant_counts.shape
        scores = scores.reshape(draws, subtopics, len(scores) // max(1, draws * subtopics))
        totals = (scores if weights is None else scores * weights[:, :, None]).sum(axis=1)
        return totals / self._subtopic_counts

    def _rank_greedily(self, alpha: float, cutoff: int | None) -> Coverage:
        """Build the ideal list's coverage greedily, since the optimal order is NP-hard to find."""
        # Descending, since ndeval gives a tie to the larger id.
        order = sorted(range(len(self.documents)), key=self.documents.__getitem__, reverse=True)
        left, gains = self._coverage[:, :, order].astype(float), np.ones(self.relevant_counts.shape)
        most = int(self._coverage.any(axis=1).sum(axis=1).max())
        ideal = np.zeros((*gains.shape, min(most, cutoff or most)), bool)
        draws = np.arange(len(left))
        for rank in range(ideal.shape[2]):
            best = (gains[:, None] @ left)[:, 0].argmax(axis=1)
            ideal[:, :, rank] = left[draws, :, best]
            gains[ideal[:, :, rank]] *= 1 - alpha
            left[draws, :, best] = 0
        return ideal


def _flatten(coverage: Coverage) -> NDArray[np.bool_]:
    draws, subtopics, documents = coverage.shape
    return coverage.reshape(draws * subtopics, documents)
