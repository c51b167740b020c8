"""The browsers and the services that browser tests run on."""

import shutil
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

import pytest

from tests.support.services import PostgreSQL, Redis


class Stack(NamedTuple):
    browser: str
    # PostgreSQL, Redis and a Celery worker, in place of SQLite and child processes.
    has_services: bool


# Each browser and each size of site is covered, in half the time that all four pairs would take.
STACKS = {
    "chromium-sqlite": Stack("chromium", has_services=False),
    "firefox-postgresql": Stack("firefox", has_services=True),
}
DEFAULT_STACK = STACKS["chromium-sqlite"]

# A module's `pytestmark`. Without it, its tests run on the default stack.
on_every_stack = pytest.mark.parametrize(
    "stack", STACKS.values(), ids=STACKS, indirect=True, scope="module"
)


def find_browser(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


def launch_browser(playwright, name):
    """Launch the system's own browser."""
    if name == "firefox":
        return launch_firefox(playwright, find_browser("firefox", "firefox-esr"))
    return playwright.chromium.launch(executable_path=find_browser("chromium", "chromium-browser"))


def launch_firefox(playwright, program):
    """Drive a stock Firefox over WebDriver BiDi. On a busy machine, a start sometimes hangs."""
    from playwright.sync_api import TimeoutError

    launch = partial(playwright.firefox.launch, channel="moz-firefox", executable_path=program)
    for _ in range(2):
        with suppress(TimeoutError):
            return launch(timeout=45_000)
    return launch()


@contextmanager
def running_services(stack):
    """Start what the stack needs. Yields a function that gives a new site's environment."""
    if not stack.has_services:
        yield dict
        return
    with PostgreSQL() as database, Redis() as broker:

        def new_environment():
            broker.empty()
            return {"DATABASE_URL": database.new_database(), "REDIS_URL": broker.url}

        yield new_environment
