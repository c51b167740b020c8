"""The quality page's tables and plot."""

from collections.abc import Mapping
from operator import attrgetter, itemgetter

from django.utils.text import slugify

from evaluation.caching.reports import CachedReport
from evaluation.charts.chart import GREY, Axis, Chart, Series
from evaluation.charts.tables import COUNT, SCORE, SHARE, Column, DataTable
from evaluation.pages.rendering import Context
from evaluation.quality.agreement import SUBTOPICS, PartAgreement, has_several_parts
from evaluation.quality.assessors import AssessorStats
from evaluation.quality.report import PairAgreement, QualitySummary
from evaluation.quality.sensitivity import Sensitivity
from judging.models import Campaign, Member

COEFFICIENT = ".2f"
KAPPAS = (
    Column("Kappa", attrgetter("stats.kappa"), COEFFICIENT),
    Column("Kappa (binary)", attrgetter("stats.binary_kappa"), COEFFICIENT),
)
ALPHA = Column("Alpha", attrgetter("stats.alpha"), COEFFICIENT)


def build_quality_page(campaign: Campaign, cached: CachedReport[QualitySummary]) -> Context:
    quality, members = cached.content, campaign.members.in_bulk()
    flagged = [members[stats.assessor_id] for stats in quality.assessors if stats.flags]
    context: Context = {
        "quality": quality,
        "flagged": [member.name for member in flagged if not member.is_excluded],
        "assessors": tabulate_assessors(quality, members),
        "agreement": tabulate_agreement(quality, members, campaign),
        "confusions": [tabulate_confusion(part, campaign) for part in quality.by_part],
    }
    if has_several_parts(campaign):
        context["parts"] = tabulate_parts(quality.by_part)
    if quality.sensitivity:
        context["rankings"] = tabulate_rankings(quality.sensitivity)
        context["chart"] = plot_rankings(quality.sensitivity)
    return context


def name_grades(campaign: Campaign) -> list[str]:
    return [f"{grade} {label}" for grade, label in enumerate(campaign.grade_labels)]


def tabulate_assessors(quality: QualitySummary, members: Mapping[int, Member]) -> DataTable:
    def name(stats: AssessorStats) -> str:
        return members[stats.assessor_id].name

    def state(stats: AssessorStats) -> str:
        member = members[stats.assessor_id]
        return "excluded" if member.is_excluded else "simulated" * member.is_simulated

    columns = [
        Column("Assessor", name, badge=state),
        Column("Flags", lambda stats: ", ".join(stats.flags) or None),
        Column("Judgments", attrgetter("judgments"), COUNT),
        Column("Median seconds", attrgetter("median_seconds"), ",.1f"),
        Column("Share relevant", attrgetter("share_relevant"), SHARE),
        Column("Gold checks", attrgetter("checks"), COUNT),
        Column("Gold accuracy (binary)", attrgetter("accuracy"), SHARE),
        Column("Gold accuracy (exact grade)", attrgetter("exact"), SHARE),
    ]
    all_stats = sorted(
        quality.assessors, key=lambda stats: (not stats.flags, name(stats).casefold())
    )
    return DataTable("assessors", "Assessors", columns, all_stats)


def tabulate_agreement(
    quality: QualitySummary, members: Mapping[int, Member], campaign: Campaign
) -> DataTable:
    def names(agreement: PairAgreement) -> str:
        return " and ".join(sorted(members[pk].name for pk in agreement.assessor_ids)) or "All"

    is_one_grade = not has_several_parts(campaign)
    columns = [
        Column("Assessors", names),
        Column("Documents", attrgetter("stats.compared"), COUNT),
        Column("Same grade" if is_one_grade else "Same answer", attrgetter("stats.same"), SHARE),
        *KAPPAS,
        *([ALPHA] if is_one_grade else []),
    ]
    rows = [*quality.by_pair, PairAgreement((), quality.overall)]
    return DataTable("agreement", "Agreement", columns, rows)


def tabulate_parts(parts: list[PartAgreement]) -> DataTable:
    columns = [
        Column("Part", attrgetter("label")),
        Column("Decisions", attrgetter("stats.compared"), COUNT),
        Column("Same", attrgetter("stats.same"), SHARE),
        *KAPPAS,
        ALPHA,
    ]
    return DataTable("agreement-by-part", "Agreement on each part of the answer", columns, parts)


def tabulate_confusion(part: PartAgreement, campaign: Campaign) -> DataTable:
    grades = ["Not covered", "Covered"] if part.field == SUBTOPICS else name_grades(campaign)
    columns = [
        Column("First opinion", itemgetter(0)),
        *(Column(grade, itemgetter(index), COUNT) for index, grade in enumerate(grades, 1)),
    ]
    rows = [(grade, *counts) for grade, counts in zip(grades, part.confusion, strict=True)]
    name = "confusion" if part.field == "grade" else f"confusion-{slugify(part.label)}"
    suffix = f": {part.label.lower()}" if has_several_parts(campaign) else ""
    return DataTable(name, f"Confusion matrix{suffix}", columns, rows)


def tabulate_rankings(sensitivity: Sensitivity) -> DataTable:
    columns = [
        Column("Run", attrgetter("name")),
        Column("Score (first opinions)", attrgetter("first"), SCORE),
        Column("Rank (first opinions)", attrgetter("first_rank"), COUNT),
        Column("Score (second opinions)", attrgetter("second"), SCORE),
        Column("Rank (second opinions)", attrgetter("second_rank"), COUNT),
    ]
    title = f"{sensitivity.method.measure} with first and second opinions"
    return DataTable("rankings-by-opinion", title, columns, sensitivity.runs)


def plot_rankings(sensitivity: Sensitivity) -> Chart:
    first = [run.first for run in sensitivity.runs]
    second = [run.second for run in sensitivity.runs]
    ends = [min(first + second), max(first + second)]
    return Chart(
        "scores-by-opinion",
        "Each run’s score with first and second opinions",
        Axis(f"{sensitivity.method.measure} with first opinions"),
        Axis("With second opinions"),
        [
            Series("A run", first, second, "dots"),
            Series("Equal scores", ends, ends, "dashes", GREY),
        ],
    )
