"""Writing the two files of a release that runs are scored from."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.releases.release import Release
from qrelay.releases.schema import FORMAT, OUTSIDE_POOL, TableRecord

_KINDS = {QrelsKind.SUBTOPICS: "diversity", QrelsKind.SESSION: "session"}


def write_manifest(release: Release) -> Iterator[str]:
    manifest = {
        "format": FORMAT,
        "scoring_method": release.scoring_method,
        "qrelay": version("qrelay"),
        "kind": _KINDS[release.qrels.kind] if release.qrels else "adhoc",
        "min_grade": release.min_grade,
        "pool_depth": release.pools.topics[0].pool.depth,
        "topic_count": len(release.pools.topics),
        "parameters": release.pools.parameters.to_json(),
        "runs": release.run_names,
        "tables": [
            {name: getattr(scores, name) for name in TableRecord.model_fields}
            for scores in release.published
        ],
    }
    yield json.dumps(manifest, indent=1) + "\n"


def write_pools(release: Release) -> Iterator[str]:
    """Write a line for each topic."""
    for index, topic in enumerate(release.pools.topics):
        rows = [scores.by_topic[index] for scores in release.published]
        record = {
            "topic": topic.topic,
            "documents": topic.pool.documents,
            "grades": topic.grades.tolist(),
            "rankings": [_list_by_rank(ranks) for ranks in topic.pool.ranks],
            "weights": [float(scores.weights[index]) for scores in release.published],
            "scores": [None if np.isnan(row).any() else row.tolist() for row in rows],
        }
        optional = {name: value for name, value in _list_optional_fields(release, topic) if value}
        yield json.dumps(record | optional, separators=(",", ":")) + "\n"


def _list_by_rank(ranks: NDArray[np.uint16]) -> list[int]:
    retrieved = np.flatnonzero(ranks)
    ranking = np.full(ranks.max(), OUTSIDE_POOL)
    ranking[ranks[retrieved] - 1] = retrieved
    return ranking.tolist()


def _list_optional_fields(release: Release, topic: TopicState) -> Iterator[tuple[str, Any]]:
    key, labels = topic.topic, topic.machine_labels
    if labels is not None:
        yield "machine_labels", [None if np.isnan(label) else label for label in labels.tolist()]
    yield "excluded", sorted(release.pools.excluded.get(key, ()))
    yield "reformulation_type", release.reformulation_types.get(key)
    if qrels := release.qrels:
        second = qrels.second_grades.get(key, {})
        yield "subtopic_grades", qrels.subtopics.get(key)
        yield "session_grades", {d: (qrels.grades[key][d], grade) for d, grade in second.items()}
