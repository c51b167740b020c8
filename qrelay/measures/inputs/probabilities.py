"""The inputs and results of the expected formulas, which score runs from probabilities."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Runs by documents, as in a pool: 0 where a run lacks the document or ranks it past the cutoff.
PoolRanks = NDArray[np.uint16]


class ExpectedScores(NamedTuple):
    """Each run's expected score on one topic, and its gradient."""

    scores: NDArray[np.floating]
    # Runs by documents: the derivative of the score with respect to the document's expected gain.
    gradient: NDArray[np.floating]

    def divide(self, denominator: float, gradient: NDArray[Any] | float) -> "ExpectedScores":
        """Divide by an expected denominator, which has this gradient over the documents.

        A topic with nothing relevant scores 0, so the denominator counts as at least 1.
        """
        denominator = max(float(denominator), 1.0)
        scores = self.scores / denominator
        return ExpectedScores(scores, (self.gradient - scores[:, None] * gradient) / denominator)


class RankOrder:
    """Moves values between a pool's order and each run's. Column r stands for rank r."""

    def __init__(self, ranks: PoolRanks) -> None:
        width = int(ranks.max(initial=0)) + 1
        self._cells = ranks + width * np.arange(len(ranks))[:, None]
        # Column 0 takes the documents that a run lacks, which are at an infinite rank.
        self.ranks = np.append(np.inf, np.arange(1, width))

    def arrange(self, by_document: NDArray[Any]) -> NDArray[np.float64]:
        """List a value for each document in each run's order."""
        listed = np.zeros((len(self._cells), len(self.ranks)))
        listed.ravel()[self._cells] = by_document
        listed[:, 0] = 0
        return listed

    def restore(self, listed: NDArray[np.float64]) -> NDArray[np.float64]:
        """Turn runs by ranks into runs by documents, with 0 where a run lacks the document."""
        return np.where(self.ranks < np.inf, listed, 0).take(self._cells)
