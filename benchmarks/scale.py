"""Import a track of the Million Query track's size while assessors judge another campaign.

python -m benchmarks.scale [--topics 10000] [--runs 25] [--depth 100] [--documents 1000000]
"""

import os
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np

from benchmarks.desks.measuring import Client, time_judgment
from benchmarks.desks.ours import Qrelay, invented_track
from benchmarks.synthetic import write_track

ASSESSORS = 4
READING_SECONDS = 1.0


def judge_until(stop: threading.Event, client: Client) -> list[float]:
    waits = []
    while not stop.wait(READING_SECONDS):
        waits.append(time_judgment(client))
    return waits


@click.command(help=__doc__)
@click.option("--topics", default=10_000, show_default=True)
@click.option("--runs", default=25, show_default=True)
@click.option("--depth", default=100, show_default=True, help="Documents per topic in each run.")
@click.option("--documents", default=1_000_000, show_default=True)
def main(**sizes: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        track = write_track(folder / "large", **sizes)
        files = ["--topics", track.topics, "--runs", *track.runs, "--docs", track.documents]
        with Qrelay(folder / "site", invented_track(folder / "small"), "adaptive") as site:
            clients, stop = site.clients(ASSESSORS), threading.Event()
            with ThreadPoolExecutor(ASSESSORS) as threads:
                judging = [threads.submit(judge_until, stop, client) for client in clients]
                start = time.perf_counter()
                _, status, usage = os.wait4(site.spawn("create", "large", *files).pid, 0)
                seconds = time.perf_counter() - start
                stop.set()
            if status:
                raise click.ClickException(site.log.read_text()[-2000:])
            waits = np.concatenate([assessor.result() for assessor in judging])
            [(stored,)] = site.query("SELECT count(*) FROM judging_document WHERE campaign_id = 2")
    lines = sizes["topics"] * sizes["runs"] * sizes["depth"]
    print("| Run lines | Documents read / kept | Import (s) | Peak memory (MB) | Wait, 95% (ms) |")
    print("| --- | --- | --- | --- | --- |")
    print(
        f"| {lines:,} | {sizes['documents']:,} / {stored:,} | {seconds:.0f} "
        f"| {usage.ru_maxrss / 1024:,.0f} | {np.percentile(waits, 95):.0f} |"
    )


if __name__ == "__main__":
    main()
