"""Time every page, API call, job, command and library function at two sizes.

python -m benchmarks.sweep [--write]
"""

import multiprocessing
import os
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
from tqdm import tqdm

from benchmarks.sweep.inputs import describe, write_inputs
from benchmarks.sweep.stopwatch import Outcome, Stopwatch
from qrelay_site.operations.startup import load_site
from tests.support.site import Site

GROWTH = 10
PAGE = Path(__file__).parents[2] / "docs" / "speed.md"
BETWEEN_MARKERS = re.compile(r"(?<=<!-- sweep -->\n).*(?=<!-- end of sweep -->)", re.DOTALL)
TITLES = {
    "pages": "Page",
    "api": "API call",
    "jobs": "Worker's job",
    "commands": "Command",
    "library": "Library function",
}

# By part, then by name.
Timings = dict[str, dict[str, Outcome]]


def measure(topics: int, parts: tuple[str, ...], by_cpu: bool) -> Timings:
    """Needs a process of its own, since Django keeps to one data folder."""
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch, "site")) as site:
        os.environ.clear()
        os.environ.update(site.environment)
        load_site()
        # Models can be imported only once Django is set up.
        from benchmarks.sweep import commands, jobs, library, requests
        from benchmarks.sweep.scene import set_scene

        watch, inputs = Stopwatch(by_cpu), write_inputs(Path(scratch, "inputs"), topics)
        created = watch.once(lambda: commands.create(site, inputs))
        scene = set_scene(inputs)
        # In this order: pages read what the jobs have stored, and commands change the campaign.
        rows = {
            "jobs": jobs.time_jobs(watch, scene, only_stored="jobs" not in parts),
            "pages": requests.time_requests(watch, scene, of_api=False),
            "api": requests.time_requests(watch, scene, of_api=True),
            "commands": commands.time_commands(watch, site, inputs, created),
            "library": library.time_library(watch, inputs),
        }
        return {
            part: dict(tqdm(timed, f"{topics:,} topics, {part}", leave=False, disable=None))
            for part, timed in rows.items()
            if part in (*parts, "jobs")
        }


def table_lines(part: str, small: Timings, large: Timings) -> Iterator[str]:
    yield f"\n| {TITLES[part]} | Small (ms) | Large (ms) | Ratio |\n|---|--:|--:|--:|\n"
    for name, less in small[part].items():
        more = large[part][name]
        if isinstance(less, str) or isinstance(more, str):
            yield f"| `{name}` | {less if isinstance(less, str) else more} | | |\n"
        else:
            yield f"| `{name}` | {show(less)} | {show(more)} | {more / less:.1f} |\n"


def show(seconds: float) -> str:
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


@click.command(help=__doc__)
@click.option("--topics", default=50, type=click.IntRange(min=20), help="Of the small input.")
@click.option("--only", "parts", multiple=True, type=click.Choice(TITLES), default=list(TITLES))
@click.option("--cpu", "by_cpu", is_flag=True, help="Count CPU time, as on a busy machine.")
@click.option("--write", is_flag=True, help="Put the tables into docs/speed.md.")
def main(topics: int, parts: tuple[str, ...], by_cpu: bool, write: bool) -> None:
    # A spawned process cannot import a package's __main__ under that name.
    from benchmarks.sweep.__main__ import measure

    sizes = (topics, GROWTH * topics)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as processes:
        small, large = (processes.submit(measure, size, parts, by_cpu).result() for size in sizes)
    clock = "CPU time" if by_cpu else "Elapsed time"
    text = f"{clock} on {os.cpu_count()} cores.\nSmall: {describe(sizes[0])}.\n"
    text += f"Large: {describe(sizes[1])}.\n"
    text += "".join(line for part in parts for line in table_lines(part, small, large))
    click.echo(text, nl=False)
    if write:
        PAGE.write_text(BETWEEN_MARKERS.sub(lambda _: f"\n{text}\n", PAGE.read_text()))


if __name__ == "__main__":
    main()
