"""Imports and their files."""

from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from judging.campaigns.models import Campaign
from judging.database.fields import TypedJSONField


class ImportQuerySet(models.QuerySet["Import"]):
    def staged(self) -> Self:
        """Keep the imports whose files can still be changed. A draft keeps the API's too."""
        status, via = Import.Status, Import.Via
        in_draft = Q(campaign__status=Campaign.Status.DRAFT, via=via.API)
        unconfirmed = (status.CHECKING, status.READY, status.FAILED, status.MISSING_DOCUMENTS)
        return self.filter(Q(via=via.BROWSER) | in_draft, status__in=unconfirmed)

    def finished(self) -> Self:
        return self.filter(status__in=(Import.Status.DONE, Import.Status.WITHDRAWN))


class Import(models.Model):
    """Files that were submitted together. They are imported whole or not at all."""

    class Status(models.TextChoices):
        # The worker reads the files for a preview, which is then ready to be confirmed.
        CHECKING = "checking"
        READY = "ready"
        # Confirmed, and queued or running.
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"
        MISSING_DOCUMENTS = "missing"
        CANCELLED = "cancelled"
        # It was done, and then all its files were withdrawn.
        WITHDRAWN = "withdrawn"

    class Via(models.TextChoices):
        BROWSER = "browser"
        API = "api"
        # Only the command itself runs such an import.
        COMMAND = "command"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    via = models.CharField(max_length=10, choices=Via, default=Via.API)
    author = models.TextField(blank=True)
    # Rises with each change by a user. Work on an older version stops, and a stale page is refused.
    version = models.PositiveIntegerField(default=0)
    skips_missing_documents = models.BooleanField(default=False)
    replaces_runs = models.BooleanField(default=False)
    tries = models.PositiveSmallIntegerField(default=0)
    # Work that the worker owes: deleting the rows of a try that did not finish, and bringing pools
    # and plans up to date once the files count or cease to.
    has_leftovers = models.BooleanField(default=False)
    needs_refresh = models.BooleanField(default=False)
    # Some of it has been withdrawn, whether or not it was restored.
    was_withdrawn = models.BooleanField(default=False)
    progress = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # What it changes in the campaign, a sentence each.
    changes = TypedJSONField(list[str], default=list)
    # By file or role: what it holds, and warnings.
    notes = TypedJSONField(dict[str, list[str]], default=dict)
    # The notes on topics and documents that were left out. A release's report repeats them.
    omissions = TypedJSONField(list[str], default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ImportQuerySet.as_manager()

    def __str__(self) -> str:
        return f"import {self.pk}"

    @property
    def is_busy(self) -> bool:
        return self.status in (self.Status.CHECKING, self.Status.WAITING)

    @property
    def is_preview(self) -> bool:
        return self.status == self.Status.CHECKING

    def unchanged(self) -> models.QuerySet["Import"]:
        """Select this import's row, unless its status or version has changed since it was read."""
        return Import.objects.filter(pk=self.pk, status=self.status, version=self.version)

    def note(self, subject: str, *sentences: str) -> None:
        self.notes.setdefault(subject, []).extend(sentences)

    def note_omission(self, subject: str, sentence: str) -> None:
        self.note(subject, sentence)
        self.omissions.append(sentence)


class UploadManager(models.Manager["Upload"]):
    def get_queryset(self) -> models.QuerySet["Upload"]:
        return super().get_queryset().filter(is_removed=False).defer("replaced_topics")


class Upload(models.Model):
    """One file of an import. The rows that came from it name it: see `campaigns.imported`."""

    class Role(models.TextChoices):
        TOPICS = "topics", "Topics"
        RUNS = "runs", "Runs"
        DOCUMENTS = "documents", "Documents"
        QRELS = "qrels", "Judgments"
        MACHINE_LABELS = "machine_labels", "Machine labels"
        GOLD = "gold", "Gold"

    batch = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    role = models.CharField(max_length=20, choices=Role)
    name = models.TextField()
    # Set by the command line alone, whose files are read where they lie.
    local_path = models.TextField(blank=True)
    # The organiser's field mapping.
    fields = TypedJSONField(dict[str, str], default=dict)
    # A `FilePreview`, while the file is staged.
    preview = TypedJSONField(dict[str, Any], default=dict)
    error = models.TextField(blank=True)
    # What it gives the campaign, such as "1,200 grades on 50 topics".
    summary = models.TextField(blank=True)
    is_counted = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.TextField(blank=True)
    # Taken out of a staged import, or not yet stored whole. The worker deletes it later.
    is_removed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # By key, the text that it gave to topics which another file took over while it was withdrawn.
    replaced_topics = TypedJSONField(dict[str, dict[str, Any]], default=dict)

    objects = UploadManager()
    stored = models.Manager["Upload"]()

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["id"], condition=Q(is_counted=False), name="uncounted_uploads")
        ]

    def __str__(self) -> str:
        return self.name

    def tabulate_records(self) -> dict[str, list[Any]]:
        """Lay out the preview's first records as `columns` and `rows`, if it has any."""
        records = self.preview.get("records", [])
        columns = list(dict.fromkeys(role for record in records for role in record if record[role]))
        rows = [[record.get(role, "") for role in columns] for record in records]
        return {"columns": columns, "rows": rows} if columns else {}

    def list_choices(self) -> list[tuple[str, str, str]]:
        """List each role that can be mapped, with the field that was chosen and the one in use."""
        in_use = self.preview.get("mapping", {})
        roles = dict.fromkeys([*self.preview.get("roles", []), *self.fields])
        return [(role, self.fields.get(role, ""), in_use.get(role, "")) for role in roles]


class UploadChunk(models.Model):
    """Part of an uploaded file. It is in the database, as workers share no disk with the site."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.upload}"
