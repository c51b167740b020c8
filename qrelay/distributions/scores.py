"""One ranked list, made ready for fitting."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import Ranking

Floats = NDArray[np.floating]

MIN_SCORES = 10
# A gamma needs positive values, so the lowest score lands this far above 0.
MARGIN = 1e-3


class ScoredList(NamedTuple):
    """A ranking's scores in descending order, with masks of the judged and the relevant."""

    scores: Floats
    judged: NDArray[np.bool_]
    relevant: NDArray[np.bool_]

    @classmethod
    def of(cls, ranking: Ranking, grades: Mapping[str, int], min_grade: int) -> Self:
        by_rank = np.array([grades.get(document, -1) for document in ranking.documents], int)
        return cls(ranking.scores, by_rank >= 0, by_rank >= min_grade)

    @property
    def span(self) -> float:
        return float(self.scores[0] - self.scores[-1])

    def scale(self, scores: Floats) -> Floats:
        """Map scores to a positive range of width 1, so that neither sign nor unit matters."""
        return (scores - self.scores[-1]) / self.span + MARGIN

    def find_unfittable_reason(self) -> str | None:
        """Return the reason why no distribution can be fitted, or None if one can."""
        distinct = np.unique(self.scores)[::-1]
        if len(self.scores) < MIN_SCORES:
            return f"fewer than {MIN_SCORES} documents"
        if len(distinct) == 1:
            return "the same score for every document"
        if len(distinct) < MIN_SCORES:
            return f"fewer than {MIN_SCORES} different scores"
        ranks = np.arange(1.0, len(self.scores) + 1)
        if any(
            self._follows(curve) for curve in (-ranks, 1 / ranks, 1 / (ranks + 1), -np.log(ranks))
        ):
            return "scores that are only a function of the rank"
        return None

    def _follows(self, curve: Floats) -> bool:
        scaled = (curve - curve[-1]) / (curve[0] - curve[-1]) + MARGIN
        return bool(abs(self.scale(self.scores) - scaled).max() < 0.005)
