"""Job rows, and the workers' heartbeats."""

from datetime import timedelta
from typing import Self

from django.db import connection, models
from django.db.models import F, Q
from django.utils import timezone

WORKER_SILENCE = timedelta(seconds=20)


class JobQuerySet(models.QuerySet["Job"]):
    def pending(self) -> Self:
        return self.filter(wanted__gt=F("done"))

    def due(self) -> Self:
        return self.pending().filter(held_until__lte=timezone.now())

    def add_request(self, task: str, subject_id: int) -> None:
        """Create a job, or count one more request for it. The ORM has no such upsert."""
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(
                """
                INSERT INTO judging_job
                    (task, subject_id, held_until, wanted, done, attempts, error)
                VALUES (%s, %s, %s, 1, 0, 0, '')
                ON CONFLICT (task, subject_id) DO UPDATE SET wanted = judging_job.wanted + 1
                """,
                [task, subject_id, now],
            )


class Job(models.Model):
    """One type of work on one subject. It is pending while `wanted` exceeds `done`."""

    task = models.CharField(max_length=100)
    subject_id = models.BigIntegerField()
    wanted = models.PositiveBigIntegerField(default=1)
    done = models.PositiveBigIntegerField(default=0)
    # A running worker's lease, or the wait before another try.
    held_until = models.DateTimeField(default=timezone.now)
    holder = models.UUIDField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["held_until"], condition=Q(wanted__gt=F("done")), name="owed_jobs")
        ]
        constraints = [
            models.UniqueConstraint(fields=["task", "subject_id"], name="one_job_per_subject")
        ]

    def __str__(self) -> str:
        return f"{self.task}({self.subject_id})"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)


class Worker(models.Model):
    """The latest heartbeat of any worker on a queue."""

    queue = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.queue
