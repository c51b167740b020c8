"""A draft campaign's first import: topics, runs and documents."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from judging.campaigns.models import DEFAULT_KIND
from judging.database.bulk import delete_in_batches, in_batches, short_write
from judging.documents.cleanup import delete_unused
from judging.imports.documents import MissingDocumentsError, store_documents
from judging.imports.grades import KnownGrade, read_known_grades, store_known_grades
from judging.imports.progress import with_progress
from judging.imports.runs import gather_runs
from judging.kinds import KINDS, kind_of
from judging.kinds.measures import parse_campaign_measure
from judging.models import (
    Campaign,
    Import,
    Judgment,
    Run,
    Subtopic,
    Topic,
    TopicPool,
    TopicRuns,
    Upload,
)
from judging.topics.pools import load_pool, pool_fields
from qrelay.analysis.hardness import topic_hardness
from qrelay.data import topics as library
from qrelay.data.pools import Pool
from qrelay.data.qrels import ByPair
from qrelay.data.rankings import GatheredRankings
from qrelay.errors import InputError
from qrelay.formats import read_topics
from qrelay.formats.inspection import describe_topics
from qrelay.sampling.targets import assign_targets
from qrelay.wording import count_of, name_some

UploadRole = Upload.Role
Rows = tuple[Topic, TopicRuns, TopicPool]

LONGEST_SHORT_QUERY = 6


def import_track(batch: Import, paths: Mapping[str, list[Path]]) -> list[Run]:
    """Import the files. Return the runs unsaved, since saving them makes them count."""
    campaign = batch.campaign
    clear_track(campaign)
    for role in (UploadRole.TOPICS, UploadRole.RUNS, UploadRole.DOCUMENTS):
        if not paths[role]:
            raise InputError(f"There is no file of {role}. Give one.")
    topics = {topic.id: topic for topic in read_topics(paths[UploadRole.TOPICS][0])}
    summary, warnings = describe_topics(list(topics.values()))
    batch.note("Topics", summary, *warnings)
    choose_kind(campaign, list(topics.values()))
    with gather_runs(batch, paths[UploadRole.RUNS], list(topics)) as gathered:
        topics = dict(zip(gathered.topics, topics.values(), strict=True))
        known = read_known_grades(batch, paths, topics.keys())
        pooled = store_pools(batch, topics, gathered)
    missing = store_documents(batch, paths[UploadRole.DOCUMENTS], pooled | known.gold_documents)
    known.require_gold_text(missing)
    if missing:
        drop_textless_documents(batch, missing, known.graded)
    note_empty_topics(batch, topics.keys() - set(campaign.topics.values_list("key", flat=True)))
    store_known_grades(batch, known)
    order_topics(campaign)
    names = enumerate(gathered.run_names)
    return [Run(campaign=campaign, position=position, name=name) for position, name in names]


def clear_track(campaign: Campaign) -> None:
    delete_in_batches(Judgment.objects.filter(topic__campaign=campaign))
    delete_in_batches(campaign.topics.all(), per_batch=25)
    delete_in_batches(campaign.documents.all())
    delete_unused(campaign)


def choose_kind(campaign: Campaign, topics: list[library.Topic]) -> None:
    """Set the campaign's kind and strategy, where the organiser left them at their defaults."""
    if campaign.kind == DEFAULT_KIND:
        detected = (name for name, kind in KINDS.items() if kind.detects(topics))
        campaign.kind = next(detected, DEFAULT_KIND)
    kind = kind_of(campaign)
    kind.check_topics(topics)
    if campaign.measure:
        parse_campaign_measure(campaign.measure, kind)
    campaign.strategy = campaign.strategy or kind.default_strategy


def store_pools(
    batch: Import, topics: Mapping[str, library.Topic], gathered: GatheredRankings
) -> set[str]:
    """Store each topic with its rankings and pool. Return the ids of all pooled documents."""
    pooled: set[str] = set()
    rows = topic_rows(batch, topics, gathered)
    for some in in_batches(rows, size_of=lambda row: len(row[1].rankings), rows=100):
        topic_list, runs, pools = zip(*some, strict=True)
        with short_write():
            Topic.objects.bulk_create(topic_list)
            TopicRuns.objects.bulk_create(runs)
            TopicPool.objects.bulk_create(pools)
        pooled.update(*(pool.documents for pool in pools))
    return pooled


def topic_rows(
    batch: Import, topics: Mapping[str, library.Topic], gathered: GatheredRankings
) -> Iterator[Rows]:
    depth = batch.campaign.pool_depth
    for key, rankings in with_progress(batch, "Pooling topics", gathered, len(gathered)):
        if candidates := rankings.candidates(depth):
            pool = rankings.pool(candidates, depth)
            topic = new_topic(batch.campaign, replace(topics[key], id=key), pool)
            runs = TopicRuns(topic=topic, rankings=rankings.to_bytes())
            yield topic, runs, TopicPool(topic=topic, **pool_fields(pool))


def new_topic(campaign: Campaign, topic: library.Topic, pool: Pool) -> Topic:
    length = "long" if len(topic.query.split()) > LONGEST_SHORT_QUERY else "short"
    return Topic(
        campaign=campaign,
        key=topic.id,
        query=topic.query,
        reformulation=topic.reformulation,
        description=topic.description,
        narrative=topic.narrative,
        categories=topic.categories or {"length": length},
        subtopics=[Subtopic(subtopic.id, subtopic.text) for subtopic in topic.subtopics],
        hardness=topic_hardness(pool),
    )


def drop_textless_documents(batch: Import, missing: set[str], graded: ByPair[KnownGrade]) -> None:
    """Take documents with no text out of the pools, unless their grade is known already."""
    campaign, left_out = batch.campaign, set()
    keys = dict(campaign.topics.values_list("pk", "key"))
    for some in in_batches(with_progress(batch, "Checking pools", keys, len(keys)), rows=50):
        changed, emptied = [], []
        for stored in TopicPool.objects.filter(pk__in=some):
            lost = missing.intersection(stored.documents) - graded.get(keys[stored.pk], {}).keys()
            left_out |= lost
            if len(lost) == len(stored.documents):
                emptied.append(stored.pk)
            elif lost:
                changed.append(shrink_pool(stored, lost))
        if batch.skips_missing_documents:
            with short_write():
                for stored in changed:
                    stored.save(update_fields=["documents", "ranks"])
                Topic.objects.filter(pk__in=emptied).delete()
    if left_out and not batch.skips_missing_documents:
        raise MissingDocumentsError(left_out)
    if left_out:
        batch.note_omission(
            "Documents",
            f"Left out of the pools for lack of text, and so counted as not relevant: "
            f"{count_of(len(left_out), 'document')} ({name_some(sorted(left_out))}).",
        )


def shrink_pool(stored: TopicPool, lost: set[str]) -> TopicPool:
    kept = [n for n, document in enumerate(stored.documents) if document not in lost]
    pool = load_pool(stored, depth=0)
    smaller = Pool(tuple(pool.documents[n] for n in kept), pool.ranks[:, kept])
    return TopicPool(topic_id=stored.pk, **pool_fields(smaller))


def note_empty_topics(batch: Import, empty: set[str]) -> None:
    if not batch.campaign.topics.exists():
        raise InputError(
            "No pooled document has any text. Check that the runs and the documents "
            "use the same ids."
        )
    if empty:
        batch.note_omission(
            "Topics",
            f"Left out because they have no document to judge: {count_of(len(empty), 'topic')} "
            f"({name_some(library.sort_topics(empty))}).",
        )


def order_topics(campaign: Campaign) -> None:
    """Give each topic its target, and its place in a random order of opening."""
    rng = np.random.default_rng(campaign.seed)
    topics = list(campaign.topics.order_by("pk").values_list("pk", "categories"))
    categories = [repr(sorted(categories.items())) for _, categories in topics]
    targets = assign_targets(len(topics), campaign.targets, rng, categories)
    assigned = zip(topics, targets, rng.permutation(len(topics)), strict=True)
    for some in in_batches(assigned, rows=100):
        rows = [Topic(pk=pk, target=target, position=place) for (pk, _), target, place in some]
        with short_write():
            Topic.objects.bulk_update(rows, ["target", "position"])
