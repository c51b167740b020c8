"""Many assessors at a human pace, on PostgreSQL and Redis. Loopback only; it stops by itself.

Two web processes and two workers each have their own data folder.

python -m benchmarks.crowd [--assessors 200] [--seconds 300]
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import click
import numpy as np

from benchmarks.desks.measuring import time_judgment
from benchmarks.desks.ours import Assessor, invite_clients
from benchmarks.synthetic import write_track
from tests.support.services import PostgreSQL, Redis
from tests.support.site import Site, wait_for

TARGET = 16
# The Million Query track's assessors took 9 to 15 seconds.
READING_SECONDS = (4, 20)
DOUBLED = "SELECT topic_id FROM judging_judgment GROUP BY topic_id, document HAVING count(*) > 1"
SHARED = "SELECT topic_id FROM judging_judgment GROUP BY 1 HAVING count(DISTINCT assessor_id) > 1"
PENDING_JOBS = "SELECT 1 FROM judging_job WHERE wanted > done"


def judge_until(deadline: float, assessor: Assessor) -> list[float]:
    waits = []
    while time.monotonic() < deadline:
        time.sleep(assessor.rng.uniform(*READING_SECONDS))
        waits.append(time_judgment(assessor))
    return waits


@click.command(help=__doc__)
@click.option("--assessors", default=200, show_default=True)
@click.option("--seconds", default=300, show_default=True)
def main(assessors: int, seconds: int) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shared = {
            "DATABASE_URL": stack.enter_context(PostgreSQL()).url,
            "REDIS_URL": stack.enter_context(Redis()).url,
            "QRELAY_SECRET_KEY": "only-for-this-benchmark",
        }
        machines = [stack.enter_context(Site(folder / str(n), **shared)) for n in range(4)]
        web, site = machines[:2], machines[0]
        topics = assessors * (2 + seconds // (TARGET * np.mean(READING_SECONDS, dtype=int)))
        track = write_track(folder / "track", topics=topics + 50, runs=25, documents=50_000)
        files = ["--topics", track.topics, "--runs", *track.runs, "--docs", track.documents]
        site.run("create", "bench", *files, "--budget", TARGET)
        for machine in machines:
            machine.start() if machine in web else machine.spawn("worker")
        links = invite_clients(site, assessors)
        crowd = [Assessor(web[n % 2].port, link, n) for n, link in enumerate(links)]
        wait_for(lambda: not site.query(PENDING_JOBS), 300)

        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(assessors) as threads:
            waits = np.concatenate(list(threads.map(judge_until, [deadline] * assessors, crowd)))

        [(stored,)] = site.query("SELECT count(*) FROM judging_judgment")
        errors = sum(machine.log.read_text().count("Traceback") for machine in machines)
        faults = [len(waits) - stored, len(site.query(DOUBLED)), len(site.query(SHARED)), errors]
    print("| Judgments | Wait, median / 95% (ms) | Lost | Doubled | Shared topics | Errors |")
    print("| --- | --- | --- | --- | --- | --- |")
    wait = "{:.0f} / {:.0f}".format(*np.percentile(waits, [50, 95]))
    print(f"| {len(waits):,} | {wait} | {' | '.join(map(str, faults))} |")


if __name__ == "__main__":
    main()
