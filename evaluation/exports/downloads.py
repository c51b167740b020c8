"""Exports over HTTP. The worker computes the slow ones, so that the desk never waits."""

import zlib
from collections.abc import Iterable
from functools import partial

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from evaluation.caching.reports import Report, WithParts
from evaluation.exports.formats import EXPORTS
from evaluation.results.report import ESTIMATES, read_score_table
from evaluation.scores.campaign_data import CampaignData, CampaignScores
from judging.database.bulk import BATCH_BYTES, in_batches
from judging.models import Campaign
from qrelay.errors import InputError


def store_file(name: str, campaign: Campaign) -> WithParts[int]:
    return pack(EXPORTS[name].write(CampaignData(campaign)))


def pack(lines: Iterable[str]) -> WithParts[int]:
    """Compress the lines into numbered parts. The content is the number of parts."""
    batches = enumerate(in_batches(lines, len, rows=BATCH_BYTES))
    parts = {str(n): zlib.compress("".join(some).encode(), level=1) for n, some in batches}
    return WithParts(len(parts), parts)


# Computed on request, and cached until the campaign changes.
STORED_FILES = {
    name: Report(name, int, partial(store_file, name))
    for name in ("completed-qrels", "prels", "graded-prels", "probabilities")
}
FROM_ESTIMATES = ("scores", "topic-scores")


def download(campaign: Campaign, name: str) -> Iterable[str | bytes]:
    """Get the same file as `qrelay export` writes. Without a worker, compute it here."""
    export, data = EXPORTS[name], CampaignData(campaign)
    if reason := export.explain_unavailable(campaign):
        raise InputError(reason)
    if name in STORED_FILES and (stored := STORED_FILES[name].read_current(campaign)):
        # All at once, since a newer snapshot may replace this one before a slow download ends.
        return map(zlib.decompress, [stored.part(str(n)) for n in range(stored.content)])
    if name in FROM_ESTIMATES and (cached := ESTIMATES.read_current(campaign)):
        results = cached.content
        tables = [read_score_table(cached, method) for method in results.methods]
        data.scores = CampaignScores(results.runs, [topic.key for topic in results.topics], tables)
    return map("".join, in_batches(export.write(data)))


def attach(content: Iterable[str | bytes], content_type: str, file: str) -> StreamingHttpResponse:
    """Stream the content as a file download."""
    disposition = content_disposition_header(True, file)
    return StreamingHttpResponse(
        content, content_type, headers={"Content-Disposition": disposition}
    )
