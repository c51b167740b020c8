"""Diversity measures for one topic, as NIST's `ndeval -c -traditional` gives them.

Only subtopics that have a relevant document count, with equal weight.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from qrelay.measures.matching import Floats
from qrelay.measures.names import Measure

# Ranks by subtopics: whether the document at that rank covers the subtopic.
Coverage = NDArray[np.bool_]


class DiverseTopic:
    def __init__(self, grades: Mapping[str, Mapping[str, int]], min_grade: int) -> None:
        covered = {
            document: {subtopic for subtopic, grade in by.items() if grade >= min_grade}
            for document, by in grades.items()
        }
        # Descending, since the ideal list gives a tie to the larger id.
        documents = sorted(filter(covered.get, covered), reverse=True)
        subtopics = sorted(set().union(*covered.values()))
        self._places = {document: place for place, document in enumerate(documents)}
        rows = [[subtopic in covered[d] for subtopic in subtopics] for d in documents]
        # The last row stands for any other document.
        self.relevant = np.array([*rows, [False] * len(subtopics)], bool)
        self._ideals: dict[float, Coverage] = {}

    def score(self, documents: list[str], measure: Measure) -> float:
        if not self._places or not documents:
            return 0.0
        places = [self._places.get(document, -1) for document in documents[: measure.cutoff]]
        return float(DIVERSITY[measure.name](self.relevant[places], self, measure))

    def ideal(self, measure: Measure) -> Coverage:
        """Built greedily, as the best order takes exponential time to find."""
        if measure.alpha not in self._ideals:
            left, worth = self.relevant[:-1].astype(float), np.ones(self.relevant.shape[1])
            order = []
            for _ in range(len(left)):
                order.append(best := int((left @ worth).argmax()))
                worth[self.relevant[best]] *= 1 - measure.alpha
                left[best] = -1
            self._ideals[measure.alpha] = self.relevant[order]
        return self._ideals[measure.alpha][: measure.cutoff]


def subtopic_recall(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
    return coverage.any(axis=0).mean()


def intent_aware_precision(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
    return coverage.sum(axis=0).mean() / (measure.cutoff or 1)


def intent_aware_ap(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
    precisions = coverage.cumsum(axis=0) / _ranks(coverage)[:, None]
    return ((coverage * precisions).sum(axis=0) / topic.relevant.sum(axis=0)).mean()


def alpha_dcg(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
    """Clarke et al., 2008."""
    return (_novelty(coverage, measure) / np.log2(_ranks(coverage) + 1)).sum()


def intent_aware_err(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
    """Chapelle et al., 2009, as a share of what a list would get that always covered everything."""
    ranks = np.arange(1, (measure.cutoff or 1000) + 1)
    most = ((1 - measure.alpha) ** (ranks - 1) / ranks).sum()
    return (_novelty(coverage, measure) / _ranks(coverage)).sum() / most


def novelty_rbp(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
    """Clarke, Kolla and Vechtomova, 2009."""
    patience = measure.beta ** (_ranks(coverage) - 1)
    return (1 - (1 - measure.alpha) * measure.beta) * (_novelty(coverage, measure) * patience).sum()


Formula = Callable[[Coverage, DiverseTopic, Measure], float]


def _normalised(formula: Formula) -> Formula:
    def share_of_ideal(coverage: Coverage, topic: DiverseTopic, measure: Measure) -> float:
        return formula(coverage, topic, measure) / formula(topic.ideal(measure), topic, measure)

    return share_of_ideal


def _novelty(coverage: Coverage, measure: Measure) -> Floats:
    """Each rank's gain: a subtopic is worth less each time that it returns."""
    return (coverage * (1 - measure.alpha) ** (coverage.cumsum(axis=0) - coverage)).mean(axis=1)


def _ranks(coverage: Coverage) -> Floats:
    return np.arange(1.0, len(coverage) + 1)


DIVERSITY: dict[str, Formula] = {
    "StRecall": subtopic_recall,
    "P_IA": intent_aware_precision,
    "AP_IA": intent_aware_ap,
    "alpha_nDCG": _normalised(alpha_dcg),
    "ERR_IA": intent_aware_err,
    "nERR_IA": _normalised(intent_aware_err),
    "NRBP": novelty_rbp,
    "nNRBP": _normalised(novelty_rbp),
}
