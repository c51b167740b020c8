"""The same stopwatch and the same load for every desk."""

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

# From the key going down to the end of the first frame that shows another document.
STOPWATCH = """selector => {
  const shown = () => {
    const element = document.querySelector(selector);
    return element?.dataset.document ?? element?.textContent.trim();
  };
  const before = shown();
  window.lap = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const look = () => shown() && shown() !== before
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
        """Returns the address of the page on which documents are judged."""

    def prepare_turn(self, page: Page, grade: int) -> str:
        """Presses all keys of a judgment but the last, and returns that one."""

    def clients(self, count: int) -> list[Client]: ...

    def count_stored(self) -> int: ...


def draw_grade(rng: np.random.Generator) -> int:
    return int(rng.choice(4, p=[0.55, 0.2, 0.15, 0.1]))


def time_keys(desk: Desk, browser: Browser, presses: int) -> tuple[list[float], int]:
    """Milliseconds for each key, and the bytes that the page took with an empty cache."""
    with browser.new_context() as context:
        address = desk.sign_in(context.new_page())
        signed_in = context.storage_state()
    with browser.new_context(storage_state=signed_in) as context:
        page = context.new_page()
        page.goto(address)
        page.wait_for_selector(desk.document_selector)
        page.wait_for_load_state("networkidle")
        page_bytes = page.evaluate(PAGE_BYTES)
        rng, laps = np.random.default_rng(0), []
        for _ in range(presses):
            key = desk.prepare_turn(page, draw_grade(rng))
            page.evaluate(STOPWATCH, desk.document_selector)
            time.sleep(READING_SECONDS)
            page.keyboard.press(key)
            laps.append(page.evaluate("window.lap"))
        return laps, page_bytes


def time_judgment(client: Client) -> float:
    """In milliseconds."""
    start = time.perf_counter()
    client()
    return 1000 * (time.perf_counter() - start)


def judge_alone(client: Client, count: int) -> list[float]:
    """Milliseconds for each round trip, which is the server's time and a little more."""
    laps = []
    for _ in range(count):
        time.sleep(READING_SECONDS / 3)
        laps.append(time_judgment(client))
    return laps


def judge_together(clients: list[Client], seconds: float) -> tuple[int, float]:
    """All flat out. Returns the judgments acknowledged, and the seconds until the last one was."""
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
