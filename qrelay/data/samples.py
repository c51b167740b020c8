"""The random sample that a topic keeps for good."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Sample(NamedTuple):
    """Documents in draw order. Spare draws follow the first `size`, for those that cost nothing.

    A document is among the first k draws with probability k times its chance.
    """

    documents: NDArray[np.intp]
    # Each document's chance of coming up at any one draw.
    chances: NDArray[np.float64]
    # How many judgments the sample gets, and how many MTC picks beside it.
    size: int
    greedy: int
    # The runs and the documents that the pool had at the draw. Later ones had no chance.
    frame: tuple[int, int]

    def to_json(self) -> dict[str, Any]:
        arrays = {"documents": self.documents.tolist(), "chances": self.chances.tolist()}
        return self._asdict() | arrays

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        documents, chances = np.array(stored["documents"], np.intp), np.array(stored["chances"])
        return cls(documents, chances, stored["size"], stored["greedy"], tuple(stored["frame"]))
