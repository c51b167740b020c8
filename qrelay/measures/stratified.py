"""xinfAP and infNDCG for one topic, as NIST's sample_eval gives them.

Yilmaz, Kanoulas and Aslam, 2008. Every pooled document has a stratum, and a grade of -1 if it
was not sampled.
"""

from collections.abc import Callable, Mapping

import numpy as np

from qrelay.data.pools import DEEPEST_RANK
from qrelay.measures.matching import Floats, ratio
from qrelay.measures.names import Measure


class StratifiedTopic:
    def __init__(self, grades: Mapping[str, int], strata: Mapping[str, str]) -> None:
        self._places = {document: place for place, document in enumerate(grades)}
        self._grades = np.array(list(grades.values()))
        names, numbers = np.unique([strata[document] for document in grades], return_inverse=True)
        # Documents by strata.
        self._members = numbers[:, None] == np.arange(len(names))
        # How many documents each sampled one stands for.
        self._masses = self._members @ _expansion(self._members, self._grades)

    def average_precision(self, documents: list[str], measure: Measure) -> float:
        ranks, places = self._locate(documents)
        members, grades = self._members[places], self._grades[places]
        is_hit = grades >= measure.min_grade

        def above(flags: np.ndarray) -> Floats:
            return flags.cumsum(axis=0) - flags

        hits, sampled = above(members & is_hit[:, None]), above(members & (grades >= 0)[:, None])
        relevant_above = (above(members) * (hits + 1e-5) / (sampled + 3e-5)).sum(axis=1)
        found = (self._masses[places] * (1 + relevant_above) / ranks)[is_hit].sum()
        return float(found / (self._masses[self._grades >= measure.min_grade].sum() or 1))

    def precision(self, documents: list[str], measure: Measure) -> float:
        _, places = self._locate(documents[: measure.cutoff])
        members, grades = self._members[places], self._grades[places]
        hits, sampled = members[grades >= measure.min_grade], members[grades >= 0]
        shares = (hits.sum(axis=0) + 1e-5) / (sampled.sum(axis=0) + 3e-5)
        return float(members.sum(axis=0) @ shares / (measure.cutoff or 1))

    def ndcg(self, documents: list[str], measure: Measure) -> float:
        ranks, places = self._locate(documents)
        members, grades = self._members[places], self._grades[places]
        gains = (members @ _expansion(members, grades)) * np.maximum(grades, 0)
        levels = np.unique(self._grades[self._grades > 0])[::-1]
        counts = [int(self._masses[self._grades == level].sum() + 0.5) for level in levels]
        ideal = np.repeat(levels, counts)[:DEEPEST_RANK]
        best = ideal @ (1 / np.log2(np.arange(len(ideal)) + 2))
        return float(gains @ (1 / np.log2(ranks + 1)) / (best or 1))

    def _locate(self, documents: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The ranks of the pooled documents of a list, and their places in the pool."""
        places = np.array([self._places.get(d, -1) for d in documents[:DEEPEST_RANK]], int)
        return np.flatnonzero(places >= 0) + 1, places[places >= 0]


def _expansion(members: np.ndarray, grades: np.ndarray) -> Floats:
    return ratio(members.sum(axis=0), members[grades >= 0].sum(axis=0))


# A sample of the pool gives no other fair AP, nDCG or precision, so these names mean estimates.
STRATIFIED: dict[str, Callable[[StratifiedTopic, list[str], Measure], float]] = {
    "xinfAP": StratifiedTopic.average_precision,
    "infAP": StratifiedTopic.average_precision,
    "AP": StratifiedTopic.average_precision,
    "infNDCG": StratifiedTopic.ndcg,
    "nDCG": StratifiedTopic.ndcg,
    "P": StratifiedTopic.precision,
}
