"""The cached report behind the quality page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from evaluation.caching.reports import Report
from evaluation.quality.agreement import (
    AgreementStats,
    PartAgreement,
    compare_answers,
    compare_parts,
)
from evaluation.quality.assessors import AssessorStats, assess_assessors
from evaluation.quality.opinions import OpinionPair, pair_opinions
from evaluation.quality.sensitivity import Sensitivity, compare_rankings
from evaluation.scores.campaign_data import CampaignData
from judging.log.current import CurrentJudgments
from judging.models import Campaign


class PairAgreement(NamedTuple):
    """The agreement statistics of one pair of assessors."""

    assessor_ids: tuple[int, ...]
    stats: AgreementStats


class TopicDisagreements(NamedTuple):
    """The number of a topic's disagreements that are not yet adjudicated."""

    topic_id: int
    documents: int
    # How many of them are disagreements on binary relevance.
    on_relevance: int


class QualitySummary(NamedTuple):
    """The content of the quality report."""

    overall: AgreementStats
    by_pair: list[PairAgreement]
    by_part: list[PartAgreement]
    disagreements: list[TopicDisagreements]
    adjudicated: int
    sensitivity: Sensitivity | None
    assessors: list[AssessorStats]
    cannot_judge: int

    @property
    def unadjudicated(self) -> int:
        return sum(disagreement.documents for disagreement in self.disagreements)

    @property
    def on_relevance(self) -> int:
        return sum(disagreement.on_relevance for disagreement in self.disagreements)


def report_quality(campaign: Campaign) -> QualitySummary:
    data = CampaignData(campaign)
    current_by_topic = data.current_by_topic
    by_topic = {pk: list(pair_opinions(current)) for pk, current in current_by_topic.items()}
    by_topic = {pk: pairs for pk, pairs in by_topic.items() if pairs}
    pairs = [pair for pairs in by_topic.values() for pair in pairs]
    return QualitySummary(
        overall=compare_answers(campaign, pairs),
        by_pair=[
            PairAgreement(ids, compare_answers(campaign, some))
            for ids, some in group_by_assessors(pairs).items()
        ],
        by_part=compare_parts(campaign, pairs),
        disagreements=count_disagreements(by_topic, campaign.min_grade),
        adjudicated=sum(pair.adjudication is not None for pair in pairs),
        sensitivity=compare_rankings(data, by_topic.keys()),
        assessors=assess_assessors(data),
        cannot_judge=count_cannot_judge(current_by_topic.values()),
    )


def count_cannot_judge(current_by_topic: Iterable[CurrentJudgments]) -> int:
    return sum(
        entry.grade is None for each in current_by_topic for entry in each.official().values()
    )


def group_by_assessors(pairs: Sequence[OpinionPair]) -> dict[tuple[int, ...], list[OpinionPair]]:
    """Group the pairs by their two assessors. Kappa needs each person always on the same side."""
    assessor_of = attrgetter("assessor_id")
    groups: defaultdict[tuple[int, ...], list[OpinionPair]] = defaultdict(list)
    for pair in pairs:
        one, other = sorted(pair[:2], key=assessor_of)
        groups[assessor_of(one), assessor_of(other)].append(
            OpinionPair(one, other, pair.adjudication)
        )
    return dict(sorted(groups.items()))


def count_disagreements(
    by_topic: dict[int, list[OpinionPair]], min_grade: int
) -> list[TopicDisagreements]:
    return [
        TopicDisagreements(
            pk,
            len(unadjudicated),
            sum(pair.differs_on_relevance(min_grade) for pair in unadjudicated),
        )
        for pk, pairs in sorted(by_topic.items())
        if (unadjudicated := [pair for pair in pairs if pair.is_open])
    ]


QUALITY = Report("quality", QualitySummary, report_quality)
