"""Leave documents that have no text out of new pools, and let them join when it arrives."""

from collections.abc import Iterable, Iterator, Mapping

from judging.database.bulk import in_batches, short_write
from judging.imports.documents import MissingDocumentsError
from judging.imports.grades import GivenGrades
from judging.imports.progress import with_progress
from judging.models import Campaign, Import, Topic, TopicPool
from judging.topics.pools import add_to_pool, load_pool, load_rankings, pool_fields
from qrelay.wording import count_of, name_some


def choose_left_out(
    batch: Import, pools: Iterable[tuple[str, list[str]]], missing: set[str], grades: GivenGrades
) -> tuple[dict[str, set[str]], set[str]]:
    """Find each pool's documents that have neither text nor a grade, and the pools with no other.

    Refuse the import, unless the organiser chose to leave such documents out.
    """
    lost, emptied = {}, set()
    for key, documents in with_progress(batch, "Checking pools", pools):
        if textless := missing.intersection(documents).difference(grades.documents_of(key)):
            lost[key] = textless
            if len(textless) == len(documents):
                emptied.add(key)
    if left_out := set().union(*lost.values()):
        if not batch.skips_missing_documents:
            raise MissingDocumentsError(left_out)
        batch.note_omission(
            "Documents",
            f"Left out of the pools for lack of text, and so counted as not relevant: "
            f"{count_of(len(left_out), 'document')} ({name_some(sorted(left_out))}).",
        )
    return lost, emptied


def shrink_pools(campaign: Campaign, lost: Mapping[str, set[str]], emptied: set[str]) -> None:
    """Take documents out of pools that do not count yet. A topic goes with its last document."""
    for some in in_batches(lost, rows=50):
        topics = Topic.stored.filter(campaign=campaign, key__in=some)
        kept = topics.exclude(key__in=emptied.intersection(some)).select_related("pool")
        changed = [shrink_pool(topic.pool, lost[topic.key]) for topic in kept]
        with short_write():
            for stored in changed:
                stored.save(update_fields=["documents", "ranks"])
            topics.filter(key__in=emptied.intersection(some)).delete()


def shrink_pool(stored: TopicPool, lost: set[str]) -> TopicPool:
    smaller = load_pool(stored, depth=0).select(set(stored.documents) - lost)
    return TopicPool(topic=stored.topic, **pool_fields(smaller))


def list_left_out(campaign: Campaign) -> Iterator[tuple[Topic, list[str]]]:
    """Yield the topics whose runs have top documents that are not in the pool, with those."""
    if not campaign.imports.finished().filter(skips_missing_documents=True).exists():
        return
    for topic in list(Topic.stored.filter(campaign=campaign).only("campaign")):
        pooled = set(TopicPool.objects.values_list("documents", flat=True).get(topic=topic))
        candidates = load_rankings(topic).candidates(campaign.pool_depth)
        if left_out := [key for key in candidates if key not in pooled]:
            yield topic, left_out


def pool_left_out(campaign: Campaign) -> set[str]:
    """Add to the pools the documents that were left out and now have text. Return their ids."""
    joined: set[str] = set()
    for topic, left_out in list_left_out(campaign):
        found = set(left_out) - find_textless(campaign, left_out)
        add_to_pool(topic, [key for key in left_out if key in found])
        joined |= found
    return joined


def find_textless(campaign: Campaign, documents: Iterable[str]) -> set[str]:
    textless = set(documents)
    if campaign.documents.exists():
        for some in in_batches(list(textless)):
            stored = campaign.documents.filter(key__in=some).values_list("key", flat=True)
            textless.difference_update(stored)
    return textless
