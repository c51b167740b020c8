"""With no broker, the same Celery tasks run in child processes of the server."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from celery import Task, current_app
from django.conf import settings
from django.db import close_old_connections

from qrelay_site.startup import load_site


class ChildWorker:
    """One queue's child process, replaced if it dies."""

    def __init__(self, niceness: int) -> None:
        self.niceness = niceness
        self.lock = threading.Lock()
        self.start()

    def start(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.waiting: set[tuple[str, int]] = set()
        self.pool = ProcessPoolExecutor(1, spawn, prepare_child, (self.niceness,))
        # The child starts with its first task; no assessor should be behind that one.
        self.pool.submit(int)

    def send(self, name: str, subject_id: int) -> None:
        message = (name, subject_id)
        with self.lock:
            if message in self.waiting:
                return
            try:
                done = self.pool.submit(run_task, *message)
            except BrokenProcessPool:
                self.start()
                done = self.pool.submit(run_task, *message)
            self.waiting.add(message)
        done.add_done_callback(lambda _: self.waiting.discard(message))


children: dict[str, ChildWorker] = {}


class PortableTask(Task):
    """Goes to the broker or to a child. With neither, its job waits for the next sweep."""

    def apply_async(self, args: Any = None, kwargs: Any = None, **options: Any) -> None:
        if settings.CELERY_BROKER_URL:
            super().apply_async(args, kwargs, **options)
        elif child := children.get(self.queue):
            child.send(self.name, *args)


def start_children() -> None:
    """Each queue has its own process, and only picks compete with requests for the CPU."""
    children.update(picks=ChildWorker(0), reports=ChildWorker(10), imports=ChildWorker(10))


def prepare_child(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    load_site()
    current_app.loader.import_default_modules()
    if hasattr(os, "nice"):
        os.nice(niceness)


def exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def run_task(name: str, subject_id: int) -> None:
    close_old_connections()
    current_app.tasks[name](subject_id)
