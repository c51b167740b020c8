"""Resend the messages of pending jobs, so that a lost message loses no work."""

import logging
import threading
import time
from collections.abc import Collection

from celery import current_app
from django.db import close_old_connections
from django.utils import timezone

from evaluation.tasks import request_stale_snapshots
from judging.deletion.lifecycle import request_purges
from judging.jobs.background import JOB_TYPES
from judging.models import Job, Worker

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
RESEND_SECONDS = 5.0


class Sweeper(threading.Thread):
    """A thread that requests stale reports, resends pending jobs and records a heartbeat."""

    def __init__(self, queues: Collection[str]) -> None:
        super().__init__(name="sweeper", daemon=True)
        self.queues = queues
        self.sent_at: dict[tuple[int, int], float] = {}
        self.reported_at = -RESEND_SECONDS

    def run(self) -> None:
        current_app.loader.import_default_modules()
        while True:
            try:
                close_old_connections()
                self.sweep(time.monotonic())
            except Exception as error:
                logger.warning("The sweep failed and will be tried again: %s", error)
                time.sleep(RESEND_SECONDS)
            time.sleep(SWEEP_SECONDS)

    def sweep(self, now: float) -> None:
        request_stale_snapshots()
        self.sent_at = {key: at for key, at in self.sent_at.items() if now - at < RESEND_SECONDS}
        # A row with an unknown name must not hold up the others.
        for job in Job.objects.due().filter(task__in=JOB_TYPES):
            if (job.pk, job.done) not in self.sent_at:
                JOB_TYPES[job.task].send(job.subject_id)
                self.sent_at[job.pk, job.done] = now
        if now - self.reported_at >= RESEND_SECONDS:
            for queue in self.queues:
                Worker.objects.update_or_create(queue=queue, defaults={"seen_at": timezone.now()})
            self.reported_at = now
            request_purges()
