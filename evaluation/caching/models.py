"""The stored snapshots of reports."""

from django.db import models

from judging.models import Campaign


class Snapshot(models.Model):
    """A report at one revision of its campaign. It can always be computed again from the log."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="snapshots")
    report = models.CharField(max_length=20)
    revision = models.PositiveBigIntegerField()
    # Identifies the qrelay version and the content's schema. Other snapshots are computed again.
    schema_hash = models.PositiveBigIntegerField()
    # Both are empty until all its parts are stored.
    computed_at = models.DateTimeField(null=True)
    next_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.report} at revision {self.revision}"


class SnapshotPart(models.Model):
    """One part of a snapshot. Separate rows keep writes short, and a page reads only its parts."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="parts", db_index=False)
    name = models.CharField(max_length=60)
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["snapshot", "name"], name="one_part_per_name")
        ]

    def __str__(self) -> str:
        return self.name
