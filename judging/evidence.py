"""From stored pools and the judgment log to the arrays that the library works on."""

import zlib
from collections.abc import Iterator, Mapping

import numpy as np
from django.db.models import QuerySet

from judging.models import Campaign, Judgment, Topic, TopicPool, TopicRuns
from judging.standing import Role, Standing, read_standings
from qrelay.evidence import CANNOT_JUDGE, UNJUDGED, Evidence
from qrelay.pools import Pool
from qrelay.rankings import TopicRankings
from qrelay.samples import Sample


def pool_fields(pool: Pool) -> dict[str, object]:
    ranks = zlib.compress(pool.ranks.astype("<u2").tobytes(), level=1)
    return {"documents": list(pool.documents), "ranks": ranks}


def load_pool(stored: TopicPool, depth: int) -> Pool:
    ranks = np.frombuffer(zlib.decompress(stored.ranks), "<u2")
    return Pool(tuple(stored.documents), ranks.reshape(-1, len(stored.documents)), depth)


def load_rankings(topic: Topic) -> TopicRankings:
    return TopicRankings.from_bytes(bytes(TopicRuns.objects.get(topic=topic).rankings))


def load_evidence(
    campaign: Campaign,
    topics: QuerySet[Topic],
    trusted: str = Role.FIRST,
    standings: Mapping[int, Standing] | None = None,
) -> Iterator[tuple[Topic, Evidence]]:
    """Each of `topics`, in their order, with all that is known about it."""
    run_count = campaign.runs.count()
    if standings is None:
        standings = read_standings(Judgment.objects.filter(topic__in=topics))
    for topic in topics.select_related("pool").iterator(chunk_size=50):
        pool = load_pool(topic.pool, campaign.pool_depth)
        # Late runs get their rows topic by topic, and count once all topics have them.
        pool = Pool(pool.documents, pool.ranks[:run_count], pool.depth)
        yield topic, build_evidence(topic, pool, standings[topic.pk], campaign.min_grade, trusted)


def build_evidence(
    topic: Topic, pool: Pool, standing: Standing, min_grade: int, trusted: str
) -> Evidence:
    stored = topic.pool
    positions = {document: position for position, document in enumerate(pool.documents)}
    grades = np.full(len(pool), UNJUDGED, np.int16)
    grades[stored.textless] = CANNOT_JUDGE
    for document, entry in standing.across(stored, trusted).items():
        grades[positions[document]] = entry.code
    asked = dict.fromkeys(standing.asked)
    return Evidence(
        topic=topic.key,
        pool=pool,
        grades=grades,
        min_grade=min_grade,
        target=topic.target + topic.top_up,
        asked=tuple(positions[document] for document in asked),
        imported=tuple(positions[key] for key in standing.of(Role.IMPORTED) if key not in asked),
        sample=None if stored.sample is None else Sample.from_json(stored.sample),
        machine_labels=load_machine_labels(stored),
        twins=None if stored.twins is None else np.array(stored.twins, np.intp),
    )


def load_machine_labels(stored: TopicPool) -> np.ndarray | None:
    if not stored.machine_labels:
        return None
    return np.array([stored.machine_labels.get(key, np.nan) for key in stored.documents], float)
