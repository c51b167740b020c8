"""All that the quality page shows, as a snapshot stores it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from evaluation.quality.assessors import Work, assess_assessors
from evaluation.quality.opinions import Pair, pair_opinions
from evaluation.quality.sensitivity import Sensitivity, compare_rankings
from evaluation.record import Record
from judging.log.current import CurrentJudgments
from judging.models import Campaign
from qrelay.analysis.agreement import Agreement, measure_agreement


class Accord(NamedTuple):
    """The figures of an `Agreement`, for one pair of assessors or for all."""

    assessor_ids: tuple[int, ...]
    documents: int
    same_grade: float | None
    kappa: float | None
    binary_kappa: float | None
    alpha: float | None


class Dispute(NamedTuple):
    """A topic's disagreements that nobody has settled."""

    topic_id: int
    documents: int
    # Those of them that are about whether the document is relevant at all.
    splits: int


class Quality(NamedTuple):
    overall: Accord
    by_pair: list[Accord]
    # Rows are first opinions, columns second ones.
    confusion: list[list[int]]
    disputes: list[Dispute]
    settled: int
    sensitivity: Sensitivity | None
    assessors: list[Work]
    cannot_judge: int

    @property
    def unsettled(self) -> int:
        return sum(dispute.documents for dispute in self.disputes)

    @property
    def splits(self) -> int:
        return sum(dispute.splits for dispute in self.disputes)


def report_quality(campaign: Campaign) -> Quality:
    record = Record(campaign)
    standings = record.standings
    by_topic = {pk: list(pair_opinions(standing)) for pk, standing in standings.items()}
    by_topic = {pk: pairs for pk, pairs in by_topic.items() if pairs}
    pairs = [pair for pairs in by_topic.values() for pair in pairs]
    overall = agree(campaign, pairs)
    return Quality(
        overall=accord((), overall),
        by_pair=[accord(ids, agree(campaign, some)) for ids, some in by_assessors(pairs).items()],
        confusion=overall.confusion.tolist(),
        disputes=find_disputes(by_topic, campaign.min_grade),
        settled=sum(pair.ruling is not None for pair in pairs),
        sensitivity=compare_rankings(record, by_topic.keys()),
        assessors=assess_assessors(record),
        cannot_judge=count_refusals(standings.values()),
    )


def count_refusals(standings: Iterable[CurrentJudgments]) -> int:
    return sum(entry.grade is None for each in standings for entry in each.official().values())


def agree(campaign: Campaign, pairs: Sequence[Pair]) -> Agreement:
    return measure_agreement(
        [pair.first.code for pair in pairs],
        [pair.second.code for pair in pairs],
        min_grade=campaign.min_grade,
        scale=range(len(campaign.grade_labels)),
    )


def accord(assessor_ids: tuple[int, ...], agreement: Agreement) -> Accord:
    return Accord(assessor_ids, *(getattr(agreement, name) for name in Accord._fields[1:]))


def by_assessors(pairs: Sequence[Pair]) -> dict[tuple[int, ...], list[Pair]]:
    """Each pair is turned so that one person is always on the same side, as kappa needs."""
    assessor_of = attrgetter("assessor_id")
    groups: defaultdict[tuple[int, ...], list[Pair]] = defaultdict(list)
    for pair in pairs:
        one, other = sorted(pair[:2], key=assessor_of)
        groups[assessor_of(one), assessor_of(other)].append(Pair(one, other, pair.ruling))
    return dict(sorted(groups.items()))


def find_disputes(by_topic: dict[int, list[Pair]], min_grade: int) -> list[Dispute]:
    return [
        Dispute(pk, len(unsettled), sum(pair.splits(min_grade) for pair in unsettled))
        for pk, pairs in sorted(by_topic.items())
        if (unsettled := [pair for pair in pairs if pair.is_open])
    ]
