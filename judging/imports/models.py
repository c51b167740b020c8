"""Imports, and the files that wait for them."""

from django.db import models

from judging.campaigns.models import Campaign
from judging.database.fields import TypedJSONField


class Import(models.Model):
    """Files that were submitted together. They are imported whole or not at all."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"
        MISSING_DOCUMENTS = "missing"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    skips_missing_documents = models.BooleanField(default=False)
    tries = models.PositiveSmallIntegerField(default=0)
    progress = models.TextField(blank=True)
    error = models.TextField(blank=True)
    # By file or role: what it holds, and warnings.
    notes = TypedJSONField(dict[str, list[str]], default=dict)
    # The notes on topics and documents that were left out. A release's report repeats them.
    omissions = TypedJSONField(list[str], default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Import into {self.campaign}"

    def note(self, subject: str, *sentences: str) -> None:
        self.notes.setdefault(subject, []).extend(sentences)

    def note_omission(self, subject: str, sentence: str) -> None:
        self.note(subject, sentence)
        self.omissions.append(sentence)


class Upload(models.Model):
    """One file of an import."""

    class Role(models.TextChoices):
        TOPICS = "topics"
        RUNS = "runs"
        DOCUMENTS = "documents"
        QRELS = "qrels"
        MACHINE_LABELS = "machine_labels"
        GOLD = "gold"

    batch = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    role = models.CharField(max_length=20, choices=Role)
    name = models.TextField()
    # Set by the command line alone, whose files are read where they lie.
    local_path = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name


class UploadChunk(models.Model):
    """Part of an uploaded file. It is in the database, as workers share no disk with the site."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.upload}"
