"""A release's report.html, which says how it was made and how to use it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from django.template.loader import render_to_string

from evaluation.cost.time_entries import read_time_entries, sum_effort
from evaluation.exports.completed_qrels import find_leading_kind
from evaluation.exports.formats import DEFAULT_EXPORT, EXPORTS, Export
from evaluation.quality.agreement import compare_answers, compare_parts, has_several_parts
from evaluation.quality.opinions import pair_opinions
from evaluation.quality.report import count_cannot_judge
from evaluation.scores.campaign_data import CampaignData
from evaluation.scores.ranking_plot import plot_ranking
from judging.kinds import kind_of
from judging.log.current import EXCLUDED, JudgmentRole
from judging.models import Campaign, Import
from qrelay.releases.release import Release
from qrelay.releases.reusability import measure_reusability
from qrelay.scoring.unpooled import UNPOOLED_LIMIT
from qrelay.strategies import STRATEGIES
from qrelay.wording import count_of


def render_report(data: CampaignData, release: Release, exports: Sequence[Export]) -> str:
    campaign, estimates, time_entries = data.campaign, data.estimates, read_time_entries(data)
    table = estimates.tables[0]
    pairs = [pair for current in data.current_by_topic.values() for pair in pair_opinions(current)]
    context = {
        "campaign": campaign,
        "kind": kind_of(campaign),
        "completed_command": find_leading_kind(campaign).format_completed_command(
            campaign.min_grade, EXPORTS[DEFAULT_EXPORT].file
        ),
        "completed_note": find_leading_kind(campaign).completed_note,
        "version": version("qrelay"),
        "strategy": STRATEGIES[campaign.strategy],
        "method": table.method,
        "plot": plot_ranking(table, estimates.runs),
        "reusability": measure_reusability(release),
        "topic_count": len(release.pools.topics),
        "run_count": len(release.run_names),
        "unpooled_limit": UNPOOLED_LIMIT,
        "counts": count_work(data),
        "hours": sum_effort(time_entries).hours,
        "grades": count_by_grade(data),
        "agreement": compare_answers(campaign, pairs),
        "parts": compare_parts(campaign, pairs) if has_several_parts(campaign) else [],
        "unadjudicated": sum(pair.is_open for pair in pairs),
        "late_runs": [run.name for run in estimates.runs if run.is_late],
        "simulated": count_simulated(data),
        "has_machine_labels": any(state.machine_labels is not None for state in data.states),
        "is_fully_judged": all(state.judged.all() for state in data.states),
        "left_out": [*list_import_omissions(campaign), *list_judging_omissions(data)],
        "exports": exports,
        "files": {export.file for export in exports},
    }
    return render_to_string("evaluation/exports/release_report.html", context)


def count_work(data: CampaignData) -> dict[str, int]:
    counted = [pair for each in data.graded for pair in each.entries.items()]
    own = [entry for document, entry in counted if document == entry.document]
    roles = Counter(entry.role for entry in own)
    return {
        "Runs": len(data.estimates.runs),
        "Topics with at least one judgment": len(data.graded),
        "Of those, topics below their target": sum(
            state.remaining > 0 and bool(state.unjudged.any()) for state in data.states
        ),
        "Documents in their pools": sum(len(state.pool) for state in data.states),
        "Documents with a grade": len(counted),
        "Of those, graded by an assessor": roles[JudgmentRole.FIRST] + roles[JudgmentRole.SECOND],
        "Of those, adjudicated by an organiser": roles[JudgmentRole.ADJUDICATION],
        "Of those, imported from files": roles[JudgmentRole.IMPORTED],
        "Of those, duplicates of a graded document": len(counted) - len(own),
        "Assessors whose grades are used": len({entry.assessor_id for entry in own} - {None}),
    }


def count_by_grade(data: CampaignData) -> list[tuple[str, int]]:
    grades = Counter(entry.grade for each in data.graded for entry in each.entries.values())
    return [(label, grades[grade]) for grade, label in enumerate(data.campaign.grade_labels)]


def count_simulated(data: CampaignData) -> int:
    simulated = set(data.campaign.members.filter(is_simulated=True).values_list("pk", flat=True))
    return sum(e.assessor_id in simulated for t in data.graded for e in t.entries.values())


def list_import_omissions(campaign: Campaign) -> Iterator[str]:
    for batch in campaign.imports.filter(status=Import.Status.DONE).order_by("pk"):
        yield from batch.omissions


def list_judging_omissions(data: CampaignData) -> Iterator[str]:
    graded = {each.topic.pk for each in data.graded}
    selections = data.campaign.topics.values_list("pk", "is_selected")
    ungraded = Counter(is_selected for pk, is_selected in selections if pk not in graded)
    unjudged = sum(int(state.unjudged.sum()) for state in data.states)
    textless = sum(
        len(
            {topic.pool.documents[n] for n in topic.pool.textless}.intersection(
                state.pool.documents
            )
        )
        for topic, state in zip(data.estimates.topics, data.estimates.states, strict=True)
    )
    ungraded_answers = count_cannot_judge(data.current_by_topic.values())
    excluded = data.log.filter(EXCLUDED).count()
    checks = data.log.filter(role=JudgmentRole.GOLD_CHECK).count()
    reasons = [
        (ungraded[False], "topic", "not selected for judging"),
        (
            ungraded[True],
            "topic",
            "not judged by the time of this release, and not used in any score",
        ),
        (unjudged, "pooled document", "not selected for judging, so their relevance is unknown"),
        (textless, "pooled document", "there was no text to show to an assessor"),
        (ungraded_answers, "document", "answered “cannot judge”, which is not a grade of 0"),
        (excluded, "answer", "given by an assessor whom the organiser excluded"),
        (checks, "answer", "checks on gold documents, which keep their known grade"),
    ]
    return (f"{count_of(count, noun)}: {why}." for count, noun, why in reasons if count)
