"""Time the library's share of an import, and find its peak memory.

python -m benchmarks.reading [--topics 10000 --runs 25 --depth 100 --documents 1000000]
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import click

from benchmarks.synthetic import SyntheticTrack, write_track
from qrelay.data.rankings import gather_rankings
from qrelay.formats import read_documents, read_runs, read_topics


def gather(track: SyntheticTrack) -> str:
    topics = [topic.id for topic in read_topics(track.topics)]
    lines = stored = 0
    with gather_rankings(read_runs(track.runs), topics) as gathered:
        for _, rankings in gathered:
            rankings.candidates()
            lines += len(rankings.scores)
            stored += len(rankings.to_bytes())
    return f"read, gather and pack {lines:,} lines into {stored / 1e6:,.0f} MB"


def stream(track: SyntheticTrack) -> str:
    count = sum(1 for _ in read_documents(filter(None, [track.documents])))
    return f"read {count:,} documents"


def skip(track: SyntheticTrack) -> str:
    count = sum(1 for _ in read_documents(filter(None, [track.documents]), {"GX000-00-00000000"}))
    return f"find {count} of those documents"


def measure(job: Callable[[SyntheticTrack], str], track: SyntheticTrack) -> str:
    started = time.process_time()
    done = job(track)
    unit = 1e6 if sys.platform == "darwin" else 1e3
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    return f"| {done} | {time.process_time() - started:.1f} | {peak:,.0f} |"


def in_own_process(job: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(job, *arguments, **options).result()


@click.command(help=__doc__)
@click.option("--topics", default=10_000, show_default=True)
@click.option("--runs", default=25, show_default=True)
@click.option("--depth", default=100, show_default=True)
@click.option("--documents", default=1_000_000, show_default=True)
def main(**sizes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        track = in_own_process(write_track, Path(folder), **sizes)
        print("| job | processor seconds | peak MB |\n|---|--:|--:|")
        for job in (gather, stream, skip) if track.documents else (gather,):
            print(in_own_process(measure, job, track), flush=True)


if __name__ == "__main__":
    main()
