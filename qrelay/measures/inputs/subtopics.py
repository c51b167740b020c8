"""One topic's subtopic judgments."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import DocumentRanks

# Ranks by subtopics: whether the document at that rank is relevant to the subtopic.
Coverage = NDArray[np.bool_]


class SubtopicJudgments:
    """Which documents are relevant to which subtopics. Subtopics that have none are left out."""

    def __init__(self, grades: Mapping[str, Mapping[str, int]], min_grade: int) -> None:
        covered = {
            document: {subtopic for subtopic, grade in by.items() if grade >= min_grade}
            for document, by in grades.items()
        }
        # Descending, since the ideal list gives a tie to the larger id.
        self._documents = sorted(filter(covered.get, covered), reverse=True)
        subtopics = sorted(set().union(*covered.values()))
        rows = [[subtopic in covered[d] for subtopic in subtopics] for d in self._documents]
        # Documents by subtopics.
        self.relevant = np.array(rows, bool).reshape(len(rows), len(subtopics))
        self._ideals: dict[float, Coverage] = {}

    def cover(self, ranks: DocumentRanks, cutoff: int | None) -> Coverage:
        """Build a list's coverage, down to its last relevant document within the cutoff."""
        found = np.array([ranks.get(document, 0) for document in self._documents], np.intp)
        kept = (found > 0) & (found <= (cutoff or np.inf))
        coverage = np.zeros((found[kept].max(initial=0), self.relevant.shape[1]), bool)
        coverage[found[kept] - 1] = self.relevant[kept]
        return coverage

    def cover_ideally(self, alpha: float, cutoff: int | None) -> Coverage:
        """Build the ideal list's coverage greedily, since the optimal order is NP-hard to find."""
        if alpha not in self._ideals:
            left, gains = self.relevant.astype(float), np.ones(self.relevant.shape[1])
            order = []
            for _ in range(len(left)):
                order.append(best := int((left @ gains).argmax()))
                gains[self.relevant[best]] *= 1 - alpha
                left[best] = -1
            self._ideals[alpha] = self.relevant[order]
        return self._ideals[alpha][:cutoff]
