"""Session nDCG (Järvelin et al., 2008), as in the TREC 2010 Session track."""

import math
from collections.abc import Mapping
from functools import partial

from qrelay.data.runs import DocumentRanks
from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.sessions import SessionTopic

# The second query's discount: log to base 4 of (2 + 4 - 1).
_SECOND_QUERY = math.log(5, 4)
_HIGHEST_GRADE = 30


def session_gain(grade: int) -> int:
    return 2 ** min(max(grade, 0), _HIGHEST_GRADE) - 1


def score(
    topic: SessionTopic,
    first: DocumentRanks,
    second: DocumentRanks,
    measure: Measure,
    *,
    penalise_repeats: bool = False,
) -> float:
    """Score two lists, each by the grades for its own query."""
    depth = measure.cutoff or 0

    def session_dcg(first: DocumentRanks, second: DocumentRanks) -> float:
        later = _dcg(second, second_grades(first), depth, offset=depth)
        return _dcg(first, topic.first, depth) + later / _SECOND_QUERY

    def second_grades(first: DocumentRanks) -> Mapping[str, int]:
        seen = {document for document, rank in first.items() if penalise_repeats and rank <= depth}
        return {document: grade for document, grade in topic.second.items() if document not in seen}

    ideal_first = _rank_ideally(topic.first, tie_break=topic.second)
    ideal = session_dcg(ideal_first, _rank_ideally(second_grades(ideal_first), tie_break={}))
    return session_dcg(first, second) / ideal if ideal else 0.0


def _rank_ideally(grades: Mapping[str, int], tie_break: Mapping[str, int]) -> DocumentRanks:
    """Rank the relevant documents by grade. Of equals, the lowest in `tie_break` comes first."""
    relevant = [document for document, grade in grades.items() if grade > 0]
    relevant.sort(key=lambda document: (-grades[document], tie_break.get(document, 0)))
    return {document: rank for rank, document in enumerate(relevant, 1)}


def _dcg(ranks: DocumentRanks, grades: Mapping[str, int], depth: int, offset: int = 0) -> float:
    return sum(
        session_gain(grades.get(document, 0)) / math.log2(offset + rank + 1)
        for document, rank in ranks.items()
        if rank <= depth
    )


MEASURES = [
    MeasureDefinition("nsDCG", Cutoff.REQUIRED, session=score, is_graded=True),
    MeasureDefinition(
        "nsDCG_dupes",
        Cutoff.REQUIRED,
        session=partial(score, penalise_repeats=True),
        is_graded=True,
    ),
]
