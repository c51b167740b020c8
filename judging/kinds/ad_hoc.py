"""Ad hoc campaigns: one query for each topic, and one grade for each document."""

from judging.kinds.base import CampaignKind
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.strategies import DEFAULT_STRATEGY


class AdHoc(CampaignKind):
    name = "adhoc"
    label = "Ad hoc"
    default_strategy = DEFAULT_STRATEGY
    qrels_kinds = (QrelsKind.PLAIN, QrelsKind.PRELS, QrelsKind.STRATIFIED, QrelsKind.SUBTOPICS)
    exports_probabilities = True

    def prepare_qrels(self, qrels: Qrels) -> Qrels:
        return qrels.ad_hoc("first")
