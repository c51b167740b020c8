"""Cached reports: the worker stores a snapshot when a campaign changes, and pages read it."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from time import sleep
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import TypeAdapter

from evaluation.caching.models import Snapshot, SnapshotPart
from judging.jobs.background import JobType, QueueName
from judging.models import Campaign, Job, Worker

# After a snapshot, its report pauses for this multiple of the computation time, so that a large
# campaign leaves the processor and the database to the desk for most of the time.
PAUSE_FACTOR = 3
QUEUE: QueueName = "reports"
CONTENT = "content"
POLL_SECONDS = 0.2

Content = TypeVar("Content")

# By name.
REPORTS: dict[str, "Report[Any]"] = {}


class WithParts(NamedTuple, Generic[Content]):
    """A report's content, with large binary parts that only some pages need."""

    content: Content
    parts: dict[str, bytes]


@dataclass
class CachedReport(Generic[Content]):
    """A stored snapshot of a report. Its parts are loaded on demand."""

    snapshot: Snapshot
    adapter: TypeAdapter[Content]

    @cached_property
    def content(self) -> Content:
        return self.adapter.validate_json(self.part(CONTENT))

    def part(self, name: str) -> bytes:
        return bytes(self.snapshot.parts.get(name=name).content)


class Freshness(NamedTuple):
    """Whether a cached report is up to date and, if not, why."""

    report: str
    snapshot: Snapshot | None
    is_current: bool
    has_worker: bool
    # The error of the last attempt. Empty if it succeeded.
    error: str
    # Changes when any report of the campaign does, because a page may show several.
    stamp: str


class Report(Generic[Content]):
    """A computation on a campaign, whose result the worker caches.

    `compute` returns a `content_type`: JSON types, or named tuples or dataclasses of them.
    Snapshots and job rows store `name`, so a new name needs a migration.
    """

    def __init__(
        self,
        name: str,
        content_type: type[Content],
        compute: Callable[[Campaign], Content | WithParts[Content]],
    ) -> None:
        self.name = name
        self.adapter = TypeAdapter(content_type)
        self.compute = compute
        self.work = JobType(f"report_{name}", self.take_snapshot, QUEUE)
        REPORTS[name] = self

    @cached_property
    def schema_hash(self) -> int:
        return zlib.crc32(f"{version('qrelay')} {self.adapter.json_schema()}".encode())

    def readable(self) -> QuerySet[Snapshot]:
        """Select the complete snapshots that have the current schema."""
        stored = Snapshot.objects.filter(report=self.name, schema_hash=self.schema_hash)
        return stored.exclude(computed_at=None)

    def read(self, campaign: Campaign) -> CachedReport[Content] | None:
        """Read the latest snapshot. Return None until the worker has stored one."""
        snapshot = self.readable().filter(campaign=campaign).last()
        return CachedReport(snapshot, self.adapter) if snapshot else None

    def read_current(self, campaign: Campaign) -> CachedReport[Content] | None:
        """Wait for an up-to-date snapshot. Return None if there is no worker, or if it fails."""
        is_requested = False
        while True:
            # Check the job first: it ends only after its snapshot is stored.
            is_pending = (Job.objects.pending() & self.work.job(campaign.pk)).exists()
            cached = self.read(campaign)
            now = self.check_freshness(campaign, cached)
            if now.is_current:
                return cached
            if not now.has_worker or now.error or (is_requested and not is_pending):
                return None
            if not is_requested:
                self.work.request(campaign.pk)
                is_requested = True
            sleep(POLL_SECONDS)

    def check_freshness(
        self, campaign: Campaign, cached: CachedReport[Content] | None
    ) -> Freshness:
        snapshot = cached.snapshot if cached else None
        latest = Snapshot.objects.filter(campaign=campaign).aggregate(at=Max("computed_at"))
        return Freshness(
            self.name,
            snapshot,
            is_current=snapshot is not None and snapshot.revision >= campaign.read_revision(),
            has_worker=Worker.objects.alive().filter(queue=QUEUE).exists(),
            error=self.work.job(campaign.pk).values_list("error", flat=True).first() or "",
            stamp=f"{snapshot.pk} {latest['at']}" if snapshot else "",
        )

    def request_stale(self) -> None:
        """Request a snapshot for each changed campaign. If there is none, this is one query."""
        current_or_paused = self.readable().filter(
            Q(revision__gte=OuterRef("revision")) | Q(next_at__gt=timezone.now()),
            campaign=OuterRef("pk"),
        )
        pending = Job.objects.pending().filter(task=self.work.name, subject_id=OuterRef("pk"))
        stale = (
            Campaign.objects.imported()
            .with_revision()
            .filter(~Exists(current_or_paused), ~Exists(pending))
        )
        for campaign_id in list(stale.values_list("pk", flat=True)):
            self.work.request(campaign_id)

    def take_snapshot(self, campaign_id: int) -> None:
        """Compute the report and store it as a new snapshot."""
        started_at = timezone.now()
        campaign = Campaign.objects.imported().filter(pk=campaign_id).first()
        if campaign is None:
            return
        campaign.compact_changes()
        # Read first, so that a change made meanwhile leaves the snapshot stale.
        revision = campaign.read_revision()
        campaign.refresh_from_db()
        parts = self.compute_parts(campaign)
        snapshot = Snapshot.objects.create(
            campaign=campaign, report=self.name, schema_hash=self.schema_hash, revision=revision
        )
        for name, content in parts.items():
            SnapshotPart.objects.create(snapshot=snapshot, name=name, content=content)
        snapshot.computed_at = timezone.now()
        snapshot.next_at = snapshot.computed_at + PAUSE_FACTOR * (snapshot.computed_at - started_at)
        snapshot.save(update_fields=["computed_at", "next_at"])
        self.drop_old_snapshots(campaign)

    def compute_parts(self, campaign: Campaign) -> dict[str, bytes]:
        result = self.compute(campaign)
        content, parts = result if isinstance(result, WithParts) else (result, {})
        return {CONTENT: self.adapter.dump_json(content), **parts}

    def drop_old_snapshots(self, campaign: Campaign) -> None:
        """Delete all but the last two snapshots. A page may still be reading the older one."""
        readable = self.readable().filter(campaign=campaign)
        kept = list(readable.order_by("-pk").values_list("pk", flat=True)[:2])
        Snapshot.objects.filter(campaign=campaign, report=self.name).exclude(pk__in=kept).delete()
