"""Store, load and extend a topic's pool. It only grows, so positions in it stay valid."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from django.db import transaction

from judging.database.bulk import in_batches, short_write
from judging.models import Document, Topic, TopicPool, TopicRuns
from qrelay.data.pools import Pool
from qrelay.data.rankings import TopicRankings


def add_to_pool(
    topic: Topic, documents: Sequence[str], rankings: TopicRankings | None = None
) -> None:
    """Append the documents that the pool lacks. New `rankings` replace its ranks too."""
    stored = TopicPool.objects.filter(topic=topic)
    pooled = stored.values_list("documents", flat=True).get()
    grown = list(dict.fromkeys([*pooled, *documents]))
    if len(grown) == len(pooled) and rankings is None:
        return
    fields = pool_fields((rankings or load_rankings(topic)).pool(grown))
    with short_write():
        stored.update(duplicates=None, **fields)


def inspect_documents(topic: Topic) -> None:
    """Find which pooled documents look the same, and which have no text."""
    stored = TopicPool.objects.filter(topic=topic)
    pooled, fixed = stored.values_list("documents", "fixed_groups").get()
    digests: dict[str, int] = {}
    for some in in_batches(pooled):
        found = Document.objects.filter(campaign_id=topic.campaign_id, key__in=some)
        digests.update(found.values_list("key", "digest"))
    first: dict[int | str, int] = {}
    duplicates = [
        fixed[key] if key in fixed else first.setdefault(digests.get(key, key), n)
        for n, key in enumerate(pooled)
    ]
    textless = [n for n, key in enumerate(pooled) if key not in digests]
    with transaction.atomic():
        if stored.select_for_update().values_list("documents", flat=True).get() == pooled:
            stored.update(duplicates=duplicates, textless=textless)


@transaction.atomic
def store_machine_labels(topic: Topic, labels: Mapping[str, float]) -> None:
    """Store machine labels for the relevance model. A new label replaces an old one."""
    stored = TopicPool.objects.select_for_update().only("machine_labels").get(topic=topic)
    stored.machine_labels.update(labels)
    stored.save(update_fields=["machine_labels"])


def pool_fields(pool: Pool) -> dict[str, object]:
    ranks = zlib.compress(pool.ranks.astype("<u2").tobytes(), level=1)
    return {"documents": list(pool.documents), "ranks": ranks}


def load_pool(stored: TopicPool, depth: int) -> Pool:
    ranks = np.frombuffer(zlib.decompress(stored.ranks), "<u2")
    return Pool(tuple(stored.documents), ranks.reshape(-1, len(stored.documents)), depth)


def load_rankings(topic: Topic) -> TopicRankings:
    return TopicRankings.from_bytes(bytes(TopicRuns.objects.get(topic=topic).rankings))
