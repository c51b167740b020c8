"""Ad hoc campaigns: one query for each topic, and one grade for each document."""

from collections.abc import Collection
from dataclasses import replace

from judging.kinds.base import CampaignKind
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topics import sort_topics
from qrelay.errors import InputError
from qrelay.strategies import DEFAULT_STRATEGY

_ROUNDS_ADVICE = (
    "If column 2 is a judging round, add --qrels-fields round=2, and the latest counts."
)


class AdHoc(CampaignKind):
    name = "adhoc"
    label = "Ad hoc"
    default_strategy = DEFAULT_STRATEGY
    qrels_kinds = (QrelsKind.PLAIN, QrelsKind.PRELS, QrelsKind.STRATIFIED, QrelsKind.SUBTOPICS)
    exports_probabilities = True

    def prepare_qrels(self, qrels: Qrels, faceted: Collection[str]) -> Qrels:
        """Reduce subtopic qrels as the Web track does, to the grades for the first subtopic."""
        if qrels.kind != QrelsKind.SUBTOPICS:
            return qrels
        if (first := qrels.ad_hoc("first")).grades == qrels.grades:
            return first
        sparse = [topic for topic, judged in qrels.subtopics.items() if _is_sparse(judged)]
        if not sparse:
            note = "Column 2 is read as a subtopic, and the grades for each topic's first are used."
            return replace(first, notes=(*qrels.notes, note, _ROUNDS_ADVICE))
        if any(
            len(set(by.values())) > 1 for t in qrels.grades for by in qrels.subtopics[t].values()
        ):
            raise InputError(
                f"The qrels give a document different grades under different values of column 2, "
                f"and in topic {sparse[0]} not every document has the first value. An ad hoc "
                f"campaign takes one grade for each document. {_ROUNDS_ADVICE}"
            )
        return qrels.ad_hoc("highest")


def _is_sparse(judged: dict[str, dict[str, int]]) -> bool:
    """Return whether a relevant document has no grade for the topic's first subtopic."""
    first, *_ = sort_topics(set().union(*judged.values()))
    return any(first not in by and max(by.values()) > 0 for by in judged.values())
