"""Timing and load generation, the same for every desk."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import numpy as np
from playwright.sync_api import Browser, Page

# Far quicker than anybody reads.
READING_SECONDS = 0.15
# Saves one judgment and fetches the next document.
Client = Callable[[], None]

# From the key going down to the end of the first frame that shows another document, with its image.
STOPWATCH = """selector => {
  const shown = () => {
    const element = document.querySelector(selector);
    return element?.dataset.document ?? element?.textContent.trim();
  };
  const isLoaded = () => document.querySelector(`${selector} img`)?.complete ?? true;
  const before = shown();
  window.latency = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const look = () => shown() && shown() !== before && isLoaded()
        ? setTimeout(() => resolve(performance.now() - timeStamp))
        : requestAnimationFrame(look);
      requestAnimationFrame(look);
    }, { once: true, capture: true });
  });
}"""
PAGE_BYTES = """() => ["navigation", "resource"]
  .flatMap((type) => performance.getEntriesByType(type))
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""


class Desk(Protocol):
    document_selector: str

    def sign_in(self, page: Page) -> str:
        """Sign in, and return the URL of the page on which documents are judged."""

    def prepare_judgment(self, page: Page, grade: int) -> str:
        """Press all keys of a judgment but the last, and return that one."""

    def clients(self, count: int) -> list[Client]: ...

    def count_stored(self) -> int: ...


def draw_grade(rng: np.random.Generator) -> int:
    return int(rng.choice(4, p=[0.55, 0.2, 0.15, 0.1]))


def time_keys(
    desk: Desk, browser: Browser, presses: int, reading: float = READING_SECONDS
) -> tuple[list[float], int]:
    """Measure each key's latency in milliseconds, and the page's bytes with an empty cache."""
    with browser.new_context() as context:
        address = desk.sign_in(context.new_page())
        signed_in = context.storage_state()
    with browser.new_context(storage_state=signed_in) as context:
        page = context.new_page()
        page.goto(address)
        page.wait_for_selector(desk.document_selector)
        page.wait_for_load_state("networkidle")
        page_bytes = page.evaluate(PAGE_BYTES)
        rng, times = np.random.default_rng(0), []
        for _ in range(presses):
            key = desk.prepare_judgment(page, draw_grade(rng))
            page.evaluate(STOPWATCH, desk.document_selector)
            time.sleep(reading)
            page.keyboard.press(key)
            times.append(page.evaluate("window.latency"))
        return times, page_bytes


def time_judgment(client: Client) -> float:
    """Time one judgment, in milliseconds."""
    start = time.perf_counter()
    client()
    return 1000 * (time.perf_counter() - start)


def judge_alone(client: Client, count: int) -> list[float]:
    """Time `count` round trips of one client, in milliseconds."""
    times = []
    for _ in range(count):
        time.sleep(READING_SECONDS / 3)
        times.append(time_judgment(client))
    return times


def judge_together(clients: list[Client], seconds: float) -> tuple[int, float]:
    """Run all clients at full speed. Return the judgments acknowledged and the seconds taken."""
    start = time.perf_counter()

    def work(client: Client) -> int:
        count = 0
        while time.perf_counter() - start < seconds:
            client()
            count += 1
        return count

    with ThreadPoolExecutor(len(clients)) as threads:
        acknowledged = sum(threads.map(work, clients))
    return acknowledged, time.perf_counter() - start
