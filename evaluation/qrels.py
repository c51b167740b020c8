"""A campaign's log as the library's judgments, of each kind."""

from collections.abc import Iterable

from qrelay.data.qrels import Draw, Qrels, QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.estimators.statap import prels_of


def sampled_qrels(topics: Iterable[TopicState]) -> Qrels:
    """Prels. NIST's script takes any grade above 0 as relevant, so lesser grades become 0."""
    grades: dict[str, dict[str, int]] = {}
    draws: dict[str, dict[str, Draw]] = {}
    for evidence in topics:
        for document, grade, method, pi in prels_of(evidence):
            relevant = grade >= evidence.min_grade
            grades.setdefault(evidence.topic, {})[document] = grade if relevant else 0
            draws.setdefault(evidence.topic, {})[document] = Draw(method, pi)
    return Qrels(grades, QrelsKind.PRELS, draws=draws)
