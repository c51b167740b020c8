"""Agreement between first and second opinions: on whole answers, and on each of their parts."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from evaluation.quality.opinions import OpinionPair, extract_grades, extract_relevance
from judging.kinds import kind_of
from judging.models import Campaign
from qrelay.analysis.agreement import Agreement, kappa_of_labels, measure_agreement

SUBTOPICS = "subtopics"


class AgreementStats(NamedTuple):
    """The statistics of some pairs of opinions. One that is undefined is None."""

    compared: int
    same: float | None
    kappa: float | None
    binary_kappa: float | None
    alpha: float | None = None


class PartAgreement(NamedTuple):
    """The agreement on one part of an answer: one of its grades, or its subtopics."""

    # The field of `Judgment` that stores it.
    field: str
    label: str
    stats: AgreementStats
    # Rows are first opinions, columns second ones.
    confusion: list[list[int]]


def has_several_parts(campaign: Campaign) -> bool:
    kind = kind_of(campaign)
    return kind.has_subtopics or len(kind.scales) > 1


def compare_answers(campaign: Campaign, pairs: Sequence[OpinionPair]) -> AgreementStats:
    """Measure the agreement on whole answers. Those of several parts have no order, so no alpha."""
    if not has_several_parts(campaign):
        return summarise(compare_grades(campaign, pairs, "grade"))
    return AgreementStats(
        compared=len(pairs),
        same=fmean(not pair.differs for pair in pairs) if pairs else None,
        kappa=kappa_of_labels(
            [extract_grades(pair.first) for pair in pairs],
            [extract_grades(pair.second) for pair in pairs],
        ),
        binary_kappa=kappa_of_labels(
            [extract_relevance(pair.first, campaign.min_grade) for pair in pairs],
            [extract_relevance(pair.second, campaign.min_grade) for pair in pairs],
        ),
    )


def compare_parts(campaign: Campaign, pairs: Sequence[OpinionPair]) -> list[PartAgreement]:
    """Measure the agreement on each part that some pair has."""
    kind = kind_of(campaign)
    parts = [(field, label, compare_grades(campaign, pairs, field)) for field, label in kind.scales]
    if kind.has_subtopics:
        parts.append((SUBTOPICS, "Subtopics", compare_subtopics(campaign, pairs)))
    return [
        PartAgreement(field, label, summarise(agreement), agreement.confusion.tolist())
        for field, label, agreement in parts
        if agreement.documents
    ]


def compare_grades(campaign: Campaign, pairs: Sequence[OpinionPair], field: str) -> Agreement:
    return measure_agreement(
        [getattr(pair.first, field) for pair in pairs],
        [getattr(pair.second, field) for pair in pairs],
        min_grade=campaign.min_grade,
        scale=range(len(campaign.grade_labels)),
    )


def compare_subtopics(campaign: Campaign, pairs: Sequence[OpinionPair]) -> Agreement:
    """Compare one binary decision for each document and each subtopic of its topic."""
    listed = dict(campaign.topics.values_list("pk", "subtopics"))
    cells = [(pair, each.id) for pair in pairs for each in listed[pair.first.topic_id]]
    return measure_agreement(
        [int(subtopic in pair.first.subtopics) for pair, subtopic in cells],
        [int(subtopic in pair.second.subtopics) for pair, subtopic in cells],
        scale=(0, 1),
    )


def summarise(found: Agreement) -> AgreementStats:
    return AgreementStats(
        found.documents, found.same_grade, found.kappa, found.binary_kappa, found.alpha
    )
