"""From a key to the next document, for text, product cards and PDFs. It runs on loopback.

python -m benchmarks.desk_media
"""

import shutil
import tempfile
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.desk import print_row
from benchmarks.desks.measuring import time_keys
from benchmarks.desks.media import KINDS, invent_media_track
from benchmarks.desks.ours import Qrelay

COLUMNS = ("Documents", "Key to next document, median / 90% (ms)", "Stored images (kB each)")


@click.command()
@click.option("--presses", default=30, show_default=True, help="Documents judged of each kind.")
@click.option("--reading", default=1.0, show_default=True, help="Seconds spent on each.")
def main(presses: int, reading: float) -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_row(COLUMNS)
        print_row(["---"] * len(COLUMNS))
        for kind in KINDS:
            folder = Path(scratch, kind)
            track = invent_media_track(folder / "track", kind, documents=presses + 10)
            with Qrelay(folder / "site", track, "adaptive") as desk:
                keys, _ = time_keys(desk, browser, presses, reading)
                [(size,)] = desk.query("select avg(length(content)) from judging_image")
            times = "{:.0f} / {:.0f}".format(*np.percentile(keys, [50, 90]))
            print_row([kind, times, f"{size / 1000:.0f}" if size else ""])


if __name__ == "__main__":
    main()
