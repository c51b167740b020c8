"""The page that tells a release's readers how it was made and how to use it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from django.template.loader import render_to_string

from evaluation.cost.ledger import add_up, read_ledger
from evaluation.exports import Export
from evaluation.plots.ranking import rank_runs
from evaluation.quality.opinions import pair_opinions
from evaluation.quality.report import agree, count_refusals
from evaluation.record import Record
from judging.log.current import Role
from judging.models import Campaign, Import
from qrelay.strategies import STRATEGIES
from qrelay.wording import count_of


def render_report(record: Record, exports: Sequence[Export]) -> str:
    campaign, estimates, ledger = record.campaign, record.estimates, read_ledger(record)
    board = estimates.boards[0]
    pairs = [pair for standing in record.standings.values() for pair in pair_opinions(standing)]
    context = {
        "campaign": campaign,
        "version": version("qrelay"),
        "strategy": STRATEGIES[campaign.strategy],
        "method": board.method,
        "plot": rank_runs(board, estimates.runs),
        "counts": count_work(record),
        "hours": add_up(ledger).hours,
        "grades": count_by_grade(record),
        "agreement": agree(campaign, pairs),
        "unsettled": sum(pair.is_open for pair in pairs),
        "late_runs": [run.name for run in estimates.runs if run.is_late],
        "simulated": count_simulated(record),
        "has_machine_labels": any(known.machine_labels is not None for known in record.evidence),
        "is_fully_judged": all(known.judged.all() for known in record.evidence),
        "left_out": [*left_out_at_import(campaign), *left_out_in_judging(record)],
        "exports": exports,
        "files": {export.file for export in exports},
    }
    return render_to_string("reports/release.html", context)


def count_work(record: Record) -> dict[str, int]:
    counted = [(document, entry) for _, some in record.graded for document, entry in some.items()]
    own = [entry for document, entry in counted if document == entry.document]
    roles = Counter(entry.role for entry in own)
    return {
        "Runs": len(record.estimates.runs),
        "Topics with a grade": len(record.graded),
        "Of those, topics short of their target": sum(
            known.remaining > 0 and bool(known.unjudged.any()) for known in record.evidence
        ),
        "Documents in their pools": sum(len(known.pool) for known in record.evidence),
        "Documents with a grade": len(counted),
        "Of those, graded at the desk": roles[Role.FIRST] + roles[Role.SECOND],
        "Of those, settled by an organiser": roles[Role.ADJUDICATION],
        "Of those, imported from files": roles[Role.IMPORTED],
        "Of those, identical to a graded document": len(counted) - len(own),
        "Assessors": len({entry.assessor_id for entry in own} - {None}),
    }


def count_by_grade(record: Record) -> list[tuple[str, int]]:
    grades = Counter(entry.grade for _, entries in record.graded for entry in entries.values())
    return [(label, grades[grade]) for grade, label in enumerate(record.campaign.grade_labels)]


def count_simulated(record: Record) -> int:
    simulated = set(record.campaign.members.filter(is_simulated=True).values_list("pk", flat=True))
    return sum(e.assessor_id in simulated for _, entries in record.graded for e in entries.values())


def left_out_at_import(campaign: Campaign) -> Iterator[str]:
    for batch in campaign.imports.filter(status=Import.Status.DONE).order_by("pk"):
        yield from batch.omissions


def left_out_in_judging(record: Record) -> Iterator[str]:
    graded = {topic.pk for topic, _ in record.graded}
    selections = record.campaign.topics.values_list("pk", "is_selected")
    ungraded = Counter(is_selected for pk, is_selected in selections if pk not in graded)
    unjudged = sum(int(known.unjudged.sum()) for known in record.evidence)
    textless = sum(len(topic.pool.textless) for topic in record.estimates.topics)
    refused = count_refusals(record.standings.values())
    set_aside = record.log.filter(assessor__is_excluded=True).count()
    checks = record.log.filter(role=Role.CHECK).count()
    reasons = [
        (ungraded[False], "topic", "not selected for judging"),
        (ungraded[True], "topic", "not judged by the time of this release, and in no score"),
        (unjudged, "pooled document", "not picked for judging, and so of unknown relevance"),
        (textless, "pooled document", "there was no text to show to an assessor"),
        (refused, "document", "answered “cannot judge”, which is not a grade of 0"),
        (set_aside, "answer", "given by an assessor whom the organiser set aside"),
        (checks, "answer", "checks on gold documents, which keep their known grade"),
    ]
    return (f"{count_of(count, noun)}: {why}." for count, noun, why in reasons if count)
