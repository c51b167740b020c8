"""Run background jobs. A `Job` row records pending work; a Celery message only wakes a worker.

A job runs at least once, on one worker at a time, so it must be idempotent.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal, get_args
from uuid import UUID, uuid4

from celery import current_app, shared_task
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from judging.database.bulk import in_batches
from judging.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
LONGEST_BACKOFF_SECONDS = 600
POLL_SECONDS = 0.2

QueueName = Literal["picks", "reports", "imports"]
QUEUES: tuple[QueueName, ...] = get_args(QueueName)
Work = Callable[[int], None]

# By name. Complete once Celery has imported the apps' `tasks` modules.
JOB_TYPES: dict[str, "JobType"] = {}


class JobType:
    """A kind of background work. Job rows store its name, so a new name needs a migration."""

    def __init__(self, name: str, work: Work, queue: QueueName) -> None:
        self.name = name
        self.work = work
        self.queue = queue

        @shared_task(name=self.name)
        def task(subject_id: int) -> None:
            self.run_if_due(subject_id)

        self.task = task
        JOB_TYPES[self.name] = self

    def job(self, subject_id: int) -> QuerySet[Job]:
        return Job.objects.filter(task=self.name, subject_id=subject_id)

    def request(self, subject_id: int) -> None:
        """Request the work, in the caller's transaction. One run serves all pending requests."""
        Job.objects.add_request(self.name, subject_id)
        # robust: a broker outage must not report a saved judgment as a failure.
        transaction.on_commit(lambda: self.send(subject_id), robust=True)

    def request_each(self, subject_ids: Iterable[int]) -> None:
        """Request the work for many subjects, in a few queries. The sweeper sends the messages."""
        for some in in_batches(sorted(subject_ids)):
            rows = (Job(task=self.name, subject_id=subject_id, wanted=0) for subject_id in some)
            Job.objects.bulk_create(rows, ignore_conflicts=True)
            Job.objects.filter(task=self.name, subject_id__in=some).update(wanted=F("wanted") + 1)

    def send(self, subject_id: int) -> None:
        self.task.apply_async((subject_id,), queue=self.queue)

    def claim(self, subject_id: int) -> UUID | None:
        """Take the lease on a job that is due. Return its holder id, or None if it is not due."""
        holder, expiry = uuid4(), timezone.now() + LEASE
        due = Job.objects.due() & self.job(subject_id)
        # Looking first spares SQLite a write lock for every repeated message.
        if due.exists() and due.update(
            holder=holder, held_until=expiry, attempts=F("attempts") + 1
        ):
            return holder
        return None

    @contextmanager
    def holding(self, subject_id: int) -> Iterator[bool]:
        """Hold a job's lease for work of the caller's own, and say whether it could be had.

        The wait outlasts the lease of a dead process. If the block fails, the job stays pending.
        """
        job, holder, deadline = self.job(subject_id), uuid4(), timezone.now() + 1.2 * LEASE
        Job.objects.get_or_create(task=self.name, subject_id=subject_id, defaults={"wanted": 0})
        while not job.filter(Q(holder=None) | Q(held_until__lte=timezone.now())).update(
            holder=holder, held_until=timezone.now() + LEASE, wanted=F("wanted") + 1
        ):
            if timezone.now() > deadline:
                yield False
                return
            time.sleep(POLL_SECONDS)
        held = job.filter(holder=holder)
        try:
            with renewing(held):
                yield True
            held.update(done=F("done") + 1)
        finally:
            held.update(holder=None, held_until=timezone.now())

    def run_if_due(self, subject_id: int) -> None:
        if holder := self.claim(subject_id):
            self.run_as(holder, subject_id)

    def run_as(self, holder: UUID, subject_id: int) -> None:
        """Run a claimed job. A failure is recorded and retried with exponential backoff."""
        held = self.job(subject_id).filter(holder=holder)
        job, started = held.get(), time.monotonic()
        try:
            with renewing(held):
                self.work(subject_id)
        except Exception as error:
            logger.exception("%s failed on try %d", job, job.attempts)
            backoff = timedelta(seconds=min(2**job.attempts, LONGEST_BACKOFF_SECONDS))
            held.update(holder=None, held_until=timezone.now() + backoff, error=repr(error))
        else:
            logger.info("%s took %.3f s", job, time.monotonic() - started)
            held.update(
                holder=None, held_until=timezone.now(), done=job.wanted, attempts=0, error=""
            )


def background(name: str, *, queue: QueueName) -> Callable[[Work], JobType]:
    """Make a function of one id into a job type."""
    return lambda work: JobType(name, work, queue)


@contextmanager
def renewing(held: QuerySet[Job]) -> Iterator[None]:
    """Renew the job's lease from a thread until the block ends."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                held.update(held_until=timezone.now() + LEASE)
            except DatabaseError as error:
                logger.warning("A lease could not be renewed: %s", error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def run_due_jobs(queue: QueueName | None = None) -> None:
    """Run the pending jobs in this process: all of them, or one queue's."""
    current_app.loader.import_default_modules()
    names = [name for name, work in JOB_TYPES.items() if queue in (None, work.queue)]
    while job := Job.objects.due().filter(task__in=names).order_by("held_until").first():
        JOB_TYPES[job.task].run_if_due(job.subject_id)
