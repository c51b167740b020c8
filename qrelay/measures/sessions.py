"""Session nDCG for one topic, as in the TREC 2010 Session track (Järvelin et al., 2008)."""

import math
from collections.abc import Mapping, Sequence

from qrelay.measures.names import Measure

Grades = Mapping[str, int]
SESSION = ("nsDCG", "nsDCG_dupes")
# The second query's discount: log to base 4 of (2 + 4 - 1).
_SECOND_QUERY = math.log(5, 4)
_HIGHEST_GRADE = 30


def session_gain(grade: int) -> int:
    return 2 ** min(max(grade, 0), _HIGHEST_GRADE) - 1


def session_ndcg(
    lists: tuple[Sequence[str], Sequence[str]], grades: tuple[Grades, Grades], measure: Measure
) -> float:
    """Each list is graded against its own query."""
    depth = measure.cutoff or 0
    penalise = measure.name == "nsDCG_dupes"
    ideal_first = _best_first(grades[0], tie_break=grades[1])[:depth]
    seen = set(ideal_first) if penalise else set()
    ideal_second = [d for d in _best_first(grades[1], tie_break={}) if d not in seen]
    best = _session_dcg((ideal_first, ideal_second), grades, depth, penalise)
    return _session_dcg(lists, grades, depth, penalise) / best if best else 0.0


def _best_first(grades: Grades, tie_break: Grades) -> list[str]:
    """The relevant documents. Of equals, those least needed by the second list come first."""
    relevant = [document for document, grade in grades.items() if grade > 0]
    return sorted(relevant, key=lambda document: (-grades[document], tie_break.get(document, 0)))


def _session_dcg(
    lists: tuple[Sequence[str], Sequence[str]],
    grades: tuple[Grades, Grades],
    depth: int,
    penalise: bool,
) -> float:
    first, second = lists[0][:depth], lists[1][:depth]
    seen = set(first) if penalise else set()
    first_grades = [grades[0].get(document, 0) for document in first]
    second_grades = [0 if d in seen else grades[1].get(d, 0) for d in second]
    return _dcg(first_grades, 1) + _dcg(second_grades, depth + 1) / _SECOND_QUERY


def _dcg(grades: list[int], first_position: int) -> float:
    positions = enumerate(grades, first_position)
    return sum(session_gain(grade) / math.log2(position + 1) for position, grade in positions)
