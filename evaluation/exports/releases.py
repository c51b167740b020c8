"""Creating and reading releases. They are stored in the database, so backups include them."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any

from django.db import transaction
from django.utils import timezone

from evaluation.exports.bundle import write_bundle
from evaluation.exports.models import Release, ReleaseChunk
from evaluation.scores.campaign_data import CampaignData
from judging.campaigns.lookup import lock_campaign
from judging.database.bulk import short_write
from judging.jobs.background import background
from judging.log.current import read_current_judgments
from judging.log.graded import judged_topics
from judging.models import Campaign, Judgment
from qrelay.errors import InputError

CHUNK_BYTES = 1_000_000
# A bundle that is still unfinished after this long was left by a process that died.
ABANDONED = timedelta(hours=1)
NOTHING_JUDGED = "Nothing is judged yet, so there is nothing to release. Gold alone does not count."


def has_judged_topic(campaign: Campaign) -> bool:
    """Say whether a release would hold a topic. Gold and withdrawn grades do not make one."""
    log = Judgment.objects.filter(topic__campaign=campaign)
    # The topic of the newest entry nearly always decides it, without reading the whole log.
    newest = log.filter(topic=log.order_by("-pk").values_list("topic", flat=True).first())
    parts = map(read_current_judgments, (newest, log))
    return any(judged_topics(campaign, current).exists() for current in parts)


def freeze(campaign: Campaign) -> Release:
    """Create the next release. If it would equal the latest one, return that instead."""
    data = CampaignData(campaign)
    if not data.graded:
        raise InputError(NOTHING_JUDGED)
    releases = Release.objects.filter(campaign=campaign)
    releases.filter(number=None, created_at__lt=timezone.now() - ABANDONED).delete()
    with TemporaryFile() as file:
        write_bundle(data, file)
        return assign_number(store_bundle(data, file))


@background("freeze_release", queue="imports")
def freeze_release(campaign_id: int) -> None:
    for campaign in Campaign.objects.imported().filter(pk=campaign_id):
        # The last grade may have been withdrawn since the release was asked for.
        with suppress(InputError):
            freeze(campaign)


def store_bundle(data: CampaignData, file: IO[Any]) -> Release:
    size = file.tell()
    file.seek(0)
    release = Release.objects.create(
        campaign=data.campaign,
        size=size,
        topic_count=len(data.graded),
        judgment_count=sum(len(each.entries) for each in data.graded),
        revision=data.revision,
    )
    checksum = hashlib.sha256()
    for content in iter(partial(file.read, CHUNK_BYTES), b""):
        checksum.update(content)
        with short_write():
            ReleaseChunk.objects.create(release=release, content=content)
    release.sha256 = checksum.hexdigest()
    return release


@transaction.atomic
def assign_number(release: Release) -> Release:
    """Number a stored release. If it equals the latest one, delete it and return that one."""
    lock_campaign(release.campaign)
    frozen = Release.objects.frozen().filter(campaign=release.campaign)
    latest = frozen.last()
    if latest and latest.sha256 == release.sha256:
        latest.revision = release.revision
        latest.save(update_fields=["revision"])
        release.delete()
        return latest
    release.number = frozen.count() + 1
    release.save(update_fields=["number", "sha256"])
    return release


def read_bundle(release: Release) -> Iterator[bytes]:
    chunks = ReleaseChunk.objects.filter(release=release)
    for pk in list(chunks.order_by("pk").values_list("pk", flat=True)):
        yield bytes(chunks.get(pk=pk).content)
