"""Set up the processes that do background work."""

import multiprocessing
import os
import signal
import threading

from celery import current_app

from qrelay_site.operations.startup import load_site

BACKGROUND_NICENESS = 5


def prepare_child(queue: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    load_site()
    current_app.loader.import_default_modules()
    # Only picks compete with requests for the CPU.
    if queue != "picks" and hasattr(os, "nice"):
        os.nice(BACKGROUND_NICENESS)


def exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def exit_at_once_when_stopped() -> None:
    """Exit at once on SIGINT or SIGTERM: writes are committed, and pending jobs resume."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
