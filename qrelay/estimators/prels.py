"""A campaign's samples as prels, which hold all the judgments that statAP can use."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from qrelay.data.qrels import ByPair, Qrels, QrelsKind, Selection
from qrelay.data.topic_state import TopicState
from qrelay.sampling.inclusion import find_inclusion

# NIST's script divides by one less than a topic's number of lines.
MIN_LINES = 2


def build_prels(topics: Iterable[TopicState]) -> Qrels:
    """Build graded prels, which keep every grade and state the minimum relevant one."""
    grades: ByPair[int] = {}
    draws: ByPair[Selection] = {}
    min_grade = None
    for topic in topics:
        pi, methods, _ = find_inclusion(topic)
        if np.count_nonzero(pi) >= MIN_LINES:
            rows = {topic.pool.documents[row]: row for row in np.flatnonzero(pi)}
            grades[topic.topic] = {d: int(topic.grades[row]) for d, row in rows.items()}
            draws[topic.topic] = {
                d: Selection(int(methods[row]), float(pi[row])) for d, row in rows.items()
            }
            min_grade = topic.min_grade
    return Qrels(grades, QrelsKind.PRELS, draws, min_grade=min_grade)


def convert_for_nist(prels: Qrels) -> Qrels:
    """Reduce graded prels to NIST's five columns, in which any grade above 0 is relevant."""
    grades = {
        topic: {d: grade if grade >= (prels.min_grade or 1) else 0 for d, grade in by.items()}
        for topic, by in prels.grades.items()
    }
    return replace(prels, grades=grades, targets={}, min_grade=None)
