"""How fast the dashboard answers on a large invented campaign, from a real server on loopback.

python -m benchmarks.dashboard [--runs N] [--topics N]
"""

import os
import tempfile
import time
from collections.abc import Callable
from urllib.request import Request, urlopen

import click
import numpy as np

from qrelay_site.operations.startup import load_site, migrate_database
from tests.support.site import Site, wait_for

REQUESTS = 15


def time_call(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def print_row(name: str, milliseconds: list[float], size: str = "") -> None:
    print(f"| {name} | {np.median(milliseconds):.0f} | {max(milliseconds):.0f} | {size} |")


def time_page(name: str, address: str, cookie: str) -> None:
    def fetch() -> bytes:
        with urlopen(Request(address, headers={"Cookie": cookie})) as response:
            assert response.url == address, "the organiser is not signed in"
            return response.read()

    size = f"{len(fetch()) / 1000:.0f}"
    print_row(name, [time_call(fetch) for _ in range(REQUESTS)], size)


def time_writes(write: Callable[[], object], until: Callable[[], bool]) -> list[float]:
    times = [time_call(write)]
    while not until():
        time.sleep(0.05)
        times.append(time_call(write))
    return times


@click.command()
@click.option("--runs", default=100, show_default=True)
@click.option("--topics", default=1000, show_default=True, help="All of them are judged.")
@click.option("--strategy", default="adaptive", show_default=True)
def main(runs: int, topics: int, strategy: str) -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        os.environ["QRELAY_DATA"] = folder
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        load_site()
        migrate_database()
        measure(site, runs, topics, strategy)


def measure(site: Site, runs: int, topics: int, strategy: str) -> None:
    # Models can be imported only once Django is set up.
    from benchmarks.judged_campaign import invent_campaign, log_judgment, sign_in
    from evaluation.models import Snapshot
    from evaluation.results.report import ESTIMATES
    from evaluation.tasks import LIVE_REPORTS

    campaign = invent_campaign(runs, topics, strategy)
    started = time.process_time()
    ESTIMATES.take_snapshot(campaign.pk)
    seconds = time.process_time() - started
    site.start()
    wait_for(lambda: all(report.read(campaign) for report in LIVE_REPORTS), seconds=600)

    print("| | Median (ms) | Slowest (ms) | Size (kB) |\n|---|---|---|---|")
    cookie, topic = sign_in(campaign), campaign.topics.earliest("pk").pk
    pages = {"Overview": "", "Runs": "runs/", "One run": "runs/0/", "Topics": "topics/"}
    pages |= {"One topic": f"topics/{topic}/", "Reliability": "reliability/"}
    pages |= {name.title(): f"{name}/" for name in ("planning", "cost", "quality", "exports")}
    for name, path in pages.items():
        time_page(name, f"{site.url}/campaigns/{campaign.pk}/{path}", cookie)

    deadline = time.monotonic() + 3
    idle = time_writes(lambda: log_judgment(campaign), lambda: time.monotonic() > deadline)
    print_row("Storing a judgment, worker idle", idle)
    Snapshot.objects.all().delete()
    deadline = time.monotonic() + 600
    busy = time_writes(
        lambda: log_judgment(campaign),
        lambda: bool(ESTIMATES.read(campaign)) or time.monotonic() > deadline,
    )
    print_row("Storing a judgment, worker taking snapshots", busy)
    print(f"\nOne snapshot of {runs} runs on {topics:,} topics took {seconds:.1f} s of CPU.")


if __name__ == "__main__":
    main()
