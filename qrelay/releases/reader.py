"""Reading a release. It may come from anyone, so every file, shape and size is checked."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from qrelay.data.pools import Pool
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.estimators.new_runs import JudgedPools
from qrelay.measures import parse_measure
from qrelay.parameters import Parameters
from qrelay.releases import schema
from qrelay.releases.archive import ReleaseArchive
from qrelay.releases.location import MANIFEST, POOLS, ReleaseLocation
from qrelay.releases.release import PublishedScores, Release
from qrelay.releases.schema import Manifest, TopicRecord, Versions
from qrelay.wording import shorten

# What a release with no manifest is best scored with, in order of preference.
_FORMAT_1_JUDGMENTS = ("probabilities.txt", "subtopic-qrels.txt", "session-qrels.txt", "qrels.txt")


def read_release(location: ReleaseLocation) -> Release:
    """Read a release, or raise an `InputError` that says what is wrong with it."""
    archive = ReleaseArchive(location)
    content = _read_supported_manifest(archive)
    archive.verify()
    with _report_invalid(archive, MANIFEST):
        manifest = Manifest.model_validate_json(content)
        parameters = Parameters.from_json(manifest.parameters)
        for table in manifest.tables:
            parse_measure(table.measure)
    topics = list(_read_topics(archive, manifest))
    records, states = [record for record, _ in topics], [state for _, state in topics]
    with _report_invalid(archive, POOLS):
        if not len(records) == len({record.topic for record in records}) == manifest.topic_count:
            raise ValueError(f"it must have {manifest.topic_count:,} different topics")
        published = list(_build_published_scores(manifest, records))
    return Release(
        JudgedPools(states, {record.topic: record.excluded for record in records}, parameters),
        manifest.runs,
        published,
        _build_qrels(manifest, records),
        {r.topic: r.reformulation_type for r in records if manifest.kind == "session"},
        manifest.scoring_method,
    )


def _read_supported_manifest(archive: ReleaseArchive) -> bytes:
    if (content := archive.read(MANIFEST)) is None:
        files = archive.read_checksums()
        judgments = [name for name in _FORMAT_1_JUDGMENTS if name in files]
        if MANIFEST in files or not judgments:
            raise archive.damage_error(f"it lacks {MANIFEST}")
        raise archive.error(
            "is a release by qrelay 0.1.0, which holds no rankings to estimate a new run from. "
            f"Unpack it and run qrelay evaluate {judgments[0]} RUN, which counts unpooled "
            "documents as not relevant. Or ask its organiser for a new release."
        )
    with _report_invalid(archive, MANIFEST):
        versions = Versions.model_validate_json(content)
    if versions.format != schema.FORMAT or not 0 < versions.scoring_method <= schema.SCORING_METHOD:
        raise archive.error(
            f"has format {versions.format} and scoring method {versions.scoring_method}, and this "
            f"qrelay has format {schema.FORMAT} and scoring method {schema.SCORING_METHOD}. "
            f"Install qrelay {versions.qrelay} or later."
        )
    return content


def _read_topics(
    archive: ReleaseArchive, manifest: Manifest
) -> Iterator[tuple[TopicRecord, TopicState]]:
    documents = judgments = 0
    for number, line in enumerate(archive.read_lines(POOLS), 1):
        with _report_invalid(archive, f"{POOLS}, line {number}"):
            record = TopicRecord.model_validate_json(line)
            record.check_against(manifest)
            documents += len(record.documents) + len(record.excluded)
            judgments += record.count_judgments()
            schema.check_totals(len(manifest.runs), number, documents, judgments)
            state = _build_topic_state(record, manifest)
        # As lists they take many times the memory of the pool's array.
        record.rankings.clear()
        yield record, state


def _build_topic_state(record: TopicRecord, manifest: Manifest) -> TopicState:
    ranks = np.array([_build_ranks(ranking, len(record.documents)) for ranking in record.rankings])
    labels = record.machine_labels
    return TopicState(
        record.topic,
        Pool(tuple(record.documents), ranks, manifest.pool_depth),
        np.array(record.grades, np.int16),
        manifest.min_grade,
        machine_labels=None if labels is None else np.array(labels, float),
    )


def _build_ranks(ranking: list[int], pool_size: int) -> NDArray[np.uint16]:
    positions, ranks = np.array(ranking, np.intp), np.zeros(pool_size, np.uint16)
    pooled = np.flatnonzero(positions != schema.OUTSIDE_POOL)
    if positions.max(initial=0) >= pool_size:
        raise ValueError("a ranking has a position beyond the pool")
    ranks[positions[pooled]] = pooled + 1
    if np.count_nonzero(ranks) < len(pooled):
        raise ValueError("a ranking has a document twice")
    return ranks


def _build_published_scores(
    manifest: Manifest, records: list[TopicRecord]
) -> Iterator[PublishedScores]:
    for index, table in enumerate(manifest.tables):
        unscored = np.full(len(table.rows), np.nan)
        by_topic = np.array([record.scores[index] or unscored for record in records])
        weights = np.array([record.weights[index] for record in records])
        if table.estimator == "model" and not weights.any():
            raise ValueError("a table's weights are all 0")
        yield PublishedScores(**dict(table), by_topic=by_topic, weights=weights)


def _build_qrels(manifest: Manifest, records: list[TopicRecord]) -> Qrels | None:
    if manifest.kind == "diversity":
        return Qrels.from_subtopics({record.topic: record.subtopic_grades for record in records})
    if manifest.kind == "session":
        first, second = (
            {r.topic: {d: pair[query] for d, pair in r.session_grades.items()} for r in records}
            for query in (0, 1)
        )
        return Qrels(first, QrelsKind.SESSION, second_grades=second)
    return None


@contextmanager
def _report_invalid(archive: ReleaseArchive, place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        problem = str(error)
        if isinstance(error, ValidationError):
            first, *_ = error.errors(include_input=False)
            field = shorten(".".join(map(str, first["loc"])))
            problem = ": ".join(filter(None, [field, first["msg"].removeprefix("Value error, ")]))
        raise archive.error(
            f"is not a valid release. In {place}: {problem.rstrip('.')}."
        ) from error
