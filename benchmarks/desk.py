"""How fast the desk is, with doccano beside it. Everything runs on loopback and stops by itself.

python -m benchmarks.desk [--collection FOLDER] [--doccano VENV]
"""

import shutil
import tempfile
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.desks.doccano import Doccano, install_doccano
from benchmarks.desks.measuring import Desk, judge_alone, judge_together, time_keys
from benchmarks.desks.ours import Qrelay, invented_track, real_track
from qrelay.strategies import STRATEGIES

CLIENTS = 16
COLUMNS = (
    "Desk",
    "Key to next document, median / 90% (ms)",
    "Save and get the next, median / 95% (ms)",
    f"Judgments per second, {CLIENTS} clients",
    "Lost or duplicated",
    "First page (kB)",
)
Folder = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def measure(name: str, desk: Desk, browser: Browser, presses: int, seconds: float) -> list[str]:
    keys, page_bytes = time_keys(desk, browser, presses)
    alone, *team = desk.clients(1 + CLIENTS)
    saves = judge_alone(alone, 2 * presses)
    stored_before = desk.count_stored()
    acknowledged, elapsed = judge_together(team, seconds)
    stored = desk.count_stored() - stored_before
    return [
        name,
        "{:.0f} / {:.0f}".format(*np.percentile(keys, [50, 90])),
        "{:.1f} / {:.1f}".format(*np.percentile(saves, [50, 95])),
        f"{acknowledged / elapsed:.0f}",
        f"{abs(stored - acknowledged)} of {acknowledged:,}",
        f"{page_bytes / 1000:.0f}",
    ]


def print_row(cells: list[str] | tuple[str, ...]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


@click.command()
@click.option("--collection", type=Folder, help="With topics.tsv, runs/ and docs.jsonl.gz.")
@click.option("--doccano", "venv", type=Folder, help="A virtual environment that has it already.")
@click.option("--strategy", "strategies", multiple=True, default=list(STRATEGIES))
@click.option("--alone", is_flag=True, help="Leave doccano out.")
@click.option("--presses", default=30, show_default=True, help="Documents judged in the browser.")
@click.option("--seconds", default=4.0, show_default=True, help="How long the clients judge.")
def main(
    collection: Path | None,
    venv: Path | None,
    strategies: list[str],
    alone: bool,
    presses: int,
    seconds: float,
) -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        track = real_track(collection) if collection else invented_track(folder / "track")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            # doccano's page asks other hosts for fonts.
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        print_row(COLUMNS)
        print_row(["---"] * len(COLUMNS))
        for strategy in strategies:
            with Qrelay(folder / strategy, track, strategy) as ours:
                print_row(measure(f"qrelay, `{strategy}`", ours, browser, presses, seconds))
        if not alone:
            venv = venv or install_doccano(folder / "venv")
            with Doccano(folder / "doccano", venv, track.texts(), CLIENTS + 2) as theirs:
                print_row(measure("doccano 1.8.4", theirs, browser, presses, seconds))


if __name__ == "__main__":
    main()
