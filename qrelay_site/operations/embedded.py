"""With no broker, the same Celery tasks run in child processes of the server."""

import logging
import multiprocessing
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from celery import Task, current_app
from django.conf import settings
from django.db import close_old_connections

from qrelay_site.operations.children import prepare_child

logger = logging.getLogger(__name__)


class ChildWorker:
    """One queue's child process, replaced if it dies."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.lock = threading.Lock()
        self.start()

    def start(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.waiting: dict[tuple[str, int], Future[None]] = {}
        self.pool = ProcessPoolExecutor(1, spawn, prepare_child, (self.queue,))
        # A child starts with its first task, and no assessor should wait for that.
        if self.queue == "picks":
            self.pool.submit(int)

    def send(self, name: str, subject_id: int) -> None:
        message = (name, subject_id)
        with self.lock:
            self.waiting = {key: sent for key, sent in self.waiting.items() if is_waiting(sent)}
            if message in self.waiting:
                return
            try:
                self.waiting[message] = self.pool.submit(run_task, *message)
            except BrokenProcessPool:
                logger.warning("The %s worker died, and is started again.", self.queue)
                self.start()
                self.waiting[message] = self.pool.submit(run_task, *message)


def is_waiting(sent: Future[None]) -> bool:
    return not (sent.running() or sent.done())


children: dict[str, ChildWorker] = {}


class PortableTask(Task):
    """A task that is sent to the broker or a child process, or else waits for a sweep."""

    def apply_async(self, args: Any = None, kwargs: Any = None, **options: Any) -> None:
        if settings.CELERY_BROKER_URL:
            super().apply_async(args, kwargs, **options)
        elif child := children.get(options["queue"]):
            child.send(self.name, *args)


def start_children(queues: Iterable[str]) -> None:
    children.update({queue: ChildWorker(queue) for queue in queues})


def run_task(name: str, subject_id: int) -> None:
    close_old_connections()
    current_app.tasks[name](subject_id)
