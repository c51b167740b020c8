"""Exports over HTTP. The worker does the heavy part, as this process also serves the desk."""

import zlib
from collections.abc import Iterable

from evaluation.exports import EXPORTS
from evaluation.findings import read_board
from evaluation.record import Record, Scores
from evaluation.sections import Section, WithParts
from evaluation.snapshots import ESTIMATES
from judging.database.bulk import BATCH_BYTES, in_batches
from judging.models import Campaign
from qrelay.errors import InputError


def store_prels(campaign: Campaign) -> WithParts[int]:
    return pack(EXPORTS["prels"].write(Record(campaign)))


def store_probabilities(campaign: Campaign) -> WithParts[int]:
    return pack(EXPORTS["probabilities"].write(Record(campaign)))


def pack(lines: Iterable[str]) -> WithParts[int]:
    """Numbered parts, and how many they are."""
    batches = enumerate(in_batches(lines, len, rows=BATCH_BYTES))
    parts = {str(n): zlib.compress("".join(some).encode(), level=1) for n, some in batches}
    return WithParts(len(parts), parts)


# Made only when somebody asks, and kept until the campaign moves.
STORED_FILES = {
    "prels": Section("prels", int, store_prels),
    "probabilities": Section("probabilities", int, store_probabilities),
}
FROM_ESTIMATES = ("scores", "topic-scores")


def download(campaign: Campaign, name: str) -> Iterable[str | bytes]:
    """The file as `qrelay export` would write it now. With no worker, it is made here."""
    export, record = EXPORTS[name], Record(campaign)
    if refusal := export.refusal(campaign):
        raise InputError(refusal)
    if name in STORED_FILES and (stored := STORED_FILES[name].read_current(campaign)):
        # All at once, since a newer snapshot may replace this one before a slow download ends.
        return map(zlib.decompress, [stored.part(str(n)) for n in range(stored.content)])
    if name in FROM_ESTIMATES and (reading := ESTIMATES.read_current(campaign)):
        findings = reading.content
        boards = [read_board(reading, method) for method in findings.methods]
        record.scores = Scores(findings.runs, [topic.key for topic in findings.topics], boards)
    return map("".join, in_batches(export.write(record)))
