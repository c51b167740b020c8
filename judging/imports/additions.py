"""Import into a campaign that is already open: late runs, documents, grades and labels.

Every file is read to its end before anything that counts is written, and each write is idempotent.
"""

from collections.abc import Mapping
from pathlib import Path

from django.db import transaction

from judging.database.bulk import in_batches, short_write
from judging.imports.documents import store_documents
from judging.imports.grades import read_known_grades, store_known_grades
from judging.imports.progress import with_progress
from judging.imports.runs import gather_runs
from judging.models import Import, Run, StoredPlan, Topic, TopicPool, TopicRuns, Upload
from judging.selection.plans import is_plan_outdated, plan_topic
from judging.topics.pools import add_to_pool, inspect_documents, load_rankings
from qrelay.data.rankings import GatheredRankings, TopicRankings
from qrelay.wording import count_of, name_some

UploadRole = Upload.Role


def import_additions(batch: Import, paths: Mapping[str, list[Path]]) -> list[Run]:
    """Import the files. Return the late runs unsaved, since saving them makes them count."""
    campaign = batch.campaign
    topics = {topic.key: topic for topic in campaign.topics.order_by("pk")}
    run_count = campaign.runs.count()
    known = read_known_grades(batch, paths, topics.keys())
    with gather_runs(batch, paths[UploadRole.RUNS], list(topics)) as late:
        textless = store_missing_documents(
            batch, late, known.gold_documents, paths[UploadRole.DOCUMENTS]
        )
        known.require_gold_text(textless)
        if late.run_names:
            for key, rankings in with_progress(batch, "Pooling late runs", late, len(late)):
                add_late_runs(topics[key], rankings, run_count)
    graded = store_known_grades(batch, known)
    refresh_plans(batch, graded, pools_changed=bool(late.run_names or paths[UploadRole.DOCUMENTS]))
    return [
        Run(campaign=campaign, position=position, name=name, is_late=True)
        for position, name in enumerate(late.run_names, run_count)
    ]


def store_missing_documents(
    batch: Import, late: GatheredRankings, gold: set[str], paths: list[Path]
) -> set[str]:
    """Store the text that is given for documents that lack it, and return the rest."""
    campaign, wanted = batch.campaign, set(gold)
    if late.run_names:
        wanted.update(*(rankings.candidates(campaign.pool_depth) for _, rankings in late))
    if paths:
        pools = TopicPool.objects.filter(topic__campaign=campaign)
        for documents in pools.values_list("documents", flat=True).iterator(chunk_size=50):
            wanted.update(documents)
    for some in in_batches(list(wanted)):
        stored = campaign.documents.filter(key__in=some).values_list("key", flat=True)
        wanted.difference_update(stored)
    textless = store_documents(batch, paths, wanted)
    if textless:
        batch.note(
            "Documents",
            f"No text for {count_of(len(textless), 'document')} ({name_some(sorted(textless))}). "
            "They cannot be judged until you add it.",
        )
    return textless


def add_late_runs(topic: Topic, late: TopicRankings, run_count: int) -> None:
    depth = topic.campaign.pool_depth
    stored = load_rankings(topic)
    # An interrupted try may have added its runs already.
    earlier = [stored.ranking(run) for run in range(run_count)]
    rankings = TopicRankings.from_rankings([*earlier, *map(late.ranking, range(len(late)))])
    # Documents that the organiser left out of the pool stay out.
    seen = set(TopicRankings.from_rankings(earlier).candidates(depth))
    with short_write():
        TopicRuns.objects.filter(topic=topic).update(rankings=rankings.to_bytes())
    add_to_pool(topic, [key for key in late.candidates(depth) if key not in seen], rankings)


def refresh_plans(batch: Import, graded: set[int], *, pools_changed: bool) -> None:
    planned = StoredPlan.objects.filter(topic__campaign=batch.campaign).values_list("pk", flat=True)
    for topic in batch.campaign.topics.filter(pk__in=planned):
        if pools_changed:
            inspect_documents(topic)
        if topic.pk in graded or (pools_changed and is_plan_outdated(topic)):
            with transaction.atomic():
                plan_topic.request(topic.pk)
