"""One topic's stratified sample (Yilmaz, Kanoulas and Aslam, 2008)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.runs import DocumentRanks
from qrelay.measures.inputs.matches import Floats, Ints, ratio


class StratifiedTopic:
    """A pool in which every document has a stratum, and a grade of -1 if it was not sampled."""

    def __init__(self, grades: Mapping[str, int], strata: Mapping[str, str]) -> None:
        self._places = {document: place for place, document in enumerate(grades)}
        self.grades = np.array(list(grades.values()))
        names, numbers = np.unique([strata[document] for document in grades], return_inverse=True)
        # Documents by strata.
        self.members = numbers[:, None] == np.arange(len(names))
        self.weights = sampling_weights(self.members, self.grades)

    def locate(self, ranks: DocumentRanks, cutoff: int | None = None) -> tuple[Ints, Ints]:
        """Find the ranks of a list's pooled documents, and their places in the pool."""
        depth = min(cutoff or DEEPEST_RANK, DEEPEST_RANK)
        pooled = [d for d, rank in ranks.items() if rank <= depth and d in self._places]
        return (
            np.array([ranks[document] for document in pooled], np.intp),
            np.array([self._places[document] for document in pooled], np.intp),
        )


def sampling_weights(members: NDArray[np.bool_], grades: Ints) -> Floats:
    """Give each document the inverse of its stratum's sampling rate."""
    return members @ ratio(members.sum(axis=0), members[grades >= 0].sum(axis=0))


def smoothed_precision(relevant: NDArray[Any], sampled: NDArray[Any]) -> Floats:
    """Estimate each stratum's precision, with sample_eval's Lidstone smoothing."""
    return (relevant + 1e-5) / (sampled + 3e-5)
