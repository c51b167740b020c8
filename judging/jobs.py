"""Background work. The database records what is owed; a Celery message only says "look now".

Work is done at least once, by one worker at a time, so it must be safe to repeat.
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
from django.db.models import F, QuerySet
from django.utils import timezone

from judging.bulk import in_batches
from judging.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
LONGEST_BACKOFF_SECONDS = 600

QueueName = Literal["picks", "reports", "imports"]
QUEUES: tuple[QueueName, ...] = get_args(QueueName)
Work = Callable[[int], None]

# By task name. Complete once Celery has imported the apps' `tasks` modules.
REGISTRY: dict[str, "Background"] = {}


class Background:
    def __init__(self, work: Work, queue: QueueName) -> None:
        self.work = work
        self.queue = queue
        self.name = f"{work.__module__}.{work.__name__}"

        @shared_task(name=self.name)
        def task(subject_id: int) -> None:
            self.run_if_due(subject_id)

        self.task = task
        REGISTRY[self.name] = self

    def job(self, subject_id: int) -> QuerySet[Job]:
        return Job.objects.filter(task=self.name, subject_id=subject_id)

    def request(self, subject_id: int) -> None:
        """Owe the work, in the caller's transaction. Requests that pile up are served together."""
        if not self.job(subject_id).update(wanted=F("wanted") + 1):
            _, created = Job.objects.get_or_create(task=self.name, subject_id=subject_id)
            if not created:
                self.job(subject_id).update(wanted=F("wanted") + 1)
        # robust: a broker outage must not report a saved judgment as a failure.
        transaction.on_commit(lambda: self.send(subject_id), robust=True)

    def request_each(self, subject_ids: Iterable[int]) -> None:
        """Like `request`, in a few queries however many they are. The sweeper sends them."""
        for some in in_batches(sorted(subject_ids)):
            rows = (Job(task=self.name, subject_id=subject_id, wanted=0) for subject_id in some)
            Job.objects.bulk_create(rows, ignore_conflicts=True)
            Job.objects.filter(task=self.name, subject_id__in=some).update(wanted=F("wanted") + 1)

    def send(self, subject_id: int) -> None:
        self.task.apply_async((subject_id,), queue=self.queue)

    def claim(self, subject_id: int) -> UUID | None:
        holder, expiry = uuid4(), timezone.now() + LEASE
        due = Job.objects.due() & self.job(subject_id)
        # Looking first spares SQLite a write lock for every repeated message.
        if due.exists() and due.update(
            holder=holder, held_until=expiry, attempts=F("attempts") + 1
        ):
            return holder
        return None

    def run_if_due(self, subject_id: int) -> None:
        if holder := self.claim(subject_id):
            self.run_as(holder, subject_id)

    def run_as(self, holder: UUID, subject_id: int) -> None:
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


def background(queue: QueueName) -> Callable[[Work], Background]:
    return lambda work: Background(work, queue)


@contextmanager
def renewing(held: QuerySet[Job]) -> Iterator[None]:
    """Keep the lease for as long as this process lives and works."""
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
    """Do the owed work in this process: all of it, or one queue's."""
    current_app.loader.import_default_modules()
    names = [name for name, work in REGISTRY.items() if queue in (None, work.queue)]
    while job := Job.objects.due().filter(task__in=names).order_by("held_until").first():
        REGISTRY[job.task].run_if_due(job.subject_id)
