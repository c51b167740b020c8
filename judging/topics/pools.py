"""Store, load and extend a topic's pool. It only grows, so positions in it stay valid."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from django.db import transaction

from judging.database.bulk import in_batches, short_write
from judging.models import Document, Topic, TopicPool, TopicRuns, Upload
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
        if stored.filter(duplicates__isnull=True).update(**fields):
            return
        inspected = stored.select_for_update().values_list("duplicates", "textless")
        duplicates, textless = inspected.get()
        # They cannot be asked for until `inspect_documents` has found their text.
        added = list(range(len(pooled), len(grown)))
        stored.update(duplicates=duplicates + added, textless=textless + added, **fields)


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
def store_machine_labels(
    topic: Topic, labels: Mapping[str, float], upload: Upload | None = None
) -> None:
    """Store machine labels, from a file or from the API. A new label replaces an old one."""
    fields = ["machine_labels", "imported_labels"]
    stored = TopicPool.objects.select_for_update().only(*fields).get(topic=topic)
    if upload:
        stored.imported_labels[str(upload.pk)] = dict(labels)
    else:
        stored.machine_labels.update(labels)
        for imported in stored.imported_labels.values():
            for key in labels:
                imported.pop(key, None)
    stored.save(update_fields=fields)


def list_label_files(campaign_id: int) -> list[str]:
    """List the files of machine labels that count, oldest first, as keys of `imported_labels`."""
    files = Upload.objects.filter(
        batch__campaign=campaign_id, role=Upload.Role.MACHINE_LABELS, is_counted=True
    )
    return list(map(str, files.values_list("pk", flat=True)))


def merge_machine_labels(stored: TopicPool, files: Sequence[str]) -> dict[str, float]:
    """Return the label that counts for each document. `files` is from `list_label_files`."""
    labels = dict(stored.machine_labels)
    for file in files:
        labels.update(stored.imported_labels.get(file, {}))
    return labels


def pool_fields(pool: Pool) -> dict[str, object]:
    ranks = zlib.compress(pool.ranks.astype("<u2").tobytes(), level=1)
    return {"documents": list(pool.documents), "ranks": ranks}


def load_pool(stored: TopicPool, depth: int, rows: Sequence[int] | None = None) -> Pool:
    """Load a pool with these runs' rows, or with those of every run that was ever stored."""
    ranks = np.frombuffer(zlib.decompress(stored.ranks), "<u2").reshape(-1, len(stored.documents))
    return Pool(tuple(stored.documents), ranks if rows is None else ranks[list(rows)], depth)


def load_rankings(topic: Topic) -> TopicRankings:
    return TopicRankings.from_bytes(bytes(TopicRuns.objects.get(topic=topic).rankings))
