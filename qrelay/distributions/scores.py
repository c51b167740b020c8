"""One ranked list, made ready for fitting."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import Ranking

Floats = NDArray[np.floating]

FEWEST_SCORES = 10
# A gamma needs positive values, so the lowest score lands this far above 0.
MARGIN = 1e-3


class ScoredList(NamedTuple):
    """Best first."""

    scores: Floats
    judged: NDArray[np.bool_]
    relevant: NDArray[np.bool_]

    @classmethod
    def of(cls, ranking: Ranking, grades: Mapping[str, int], min_grade: int) -> Self:
        known = np.array([grades.get(document, -1) for document in ranking.documents], int)
        return cls(ranking.scores, known >= 0, known >= min_grade)

    @property
    def span(self) -> float:
        return float(self.scores[0] - self.scores[-1])

    def scale(self, scores: Floats) -> Floats:
        """Onto a positive range of width 1, so that neither sign nor unit matters."""
        return (scores - self.scores[-1]) / self.span + MARGIN

    def obstacle(self) -> str | None:
        """What the list has that no distribution can be fitted to, if anything."""
        distinct = np.unique(self.scores)[::-1]
        if len(self.scores) < FEWEST_SCORES:
            return f"fewer than {FEWEST_SCORES} documents"
        if len(distinct) == 1:
            return "the same score for every document"
        if len(distinct) < FEWEST_SCORES:
            return f"fewer than {FEWEST_SCORES} different scores"
        ranks = np.arange(1.0, len(self.scores) + 1)
        if any(
            self._follows(curve) for curve in (-ranks, 1 / ranks, 1 / (ranks + 1), -np.log(ranks))
        ):
            return "scores that only restate the ranks"
        return None

    def _follows(self, curve: Floats) -> bool:
        scaled = (curve - curve[-1]) / (curve[0] - curve[-1]) + MARGIN
        return bool(abs(self.scale(self.scores) - scaled).max() < 0.005)
