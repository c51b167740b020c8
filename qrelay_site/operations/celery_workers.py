"""With a broker: one Celery worker for each queue, so that none can starve another."""

import logging
import multiprocessing
import os
import time
from collections.abc import Sequence
from multiprocessing.process import BaseProcess

from celery import current_app

from qrelay_site.operations.children import prepare_child

logger = logging.getLogger(__name__)

CHECK_SECONDS = 2


def supervise(queues: Sequence[str]) -> None:
    """Run until stopped, replacing any worker that dies."""
    workers = [start_worker(queue) for queue in queues]
    while True:
        time.sleep(CHECK_SECONDS)
        for n, queue in enumerate(queues):
            if not workers[n].is_alive():
                logger.warning("The %s worker ended with %s.", queue, workers[n].exitcode)
                workers[n] = start_worker(queue)


def start_worker(queue: str) -> BaseProcess:
    worker = multiprocessing.get_context("spawn").Process(target=consume, args=[queue], daemon=True)
    worker.start()
    return worker


def consume(queue: str) -> None:
    prepare_child(queue)
    current_app.Worker(
        hostname=f"{queue}-{os.getpid()}@%h",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
