"""`qrelay serve` on SQLite with its worker, with default settings."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import click
import numpy as np
from playwright.sync_api import Page

from benchmarks.desks.measuring import Client, draw_grade
from qrelay.formats import read_documents
from tests.support.assessors import DESK, DeskVisitor, invite_many
from tests.support.site import Site, wait_for
from tests.support.track import write_track

TARGET = 128


class Track(NamedTuple):
    topics: Path
    runs: list[Path]
    documents: Path

    def texts(self, count: int = 5000) -> list[str]:
        return [found.shown_text for found in islice(read_documents([self.documents]), count)]


def real_track(folder: Path) -> Track:
    return Track(folder / "topics.tsv", [folder / "runs"], folder / "docs.jsonl.gz")


def invented_track(folder: Path) -> Track:
    track = write_track(folder, topics=40, runs=30, documents=400, depth=100)
    return Track(track.topics, track.runs, track.documents)


class Assessor(DeskVisitor):
    """A client with an open assignment, which makes one judgment per call."""

    def __init__(self, port: int, link: str, seed: int) -> None:
        super().__init__(port, link)
        self.rng = np.random.default_rng(seed)
        self.has_work()

    def __call__(self) -> None:
        if not self.has_work():
            raise click.ClickException("The topics ran out. Give fewer --seconds.")
        self.judge(draw_grade(self.rng))


def invite_clients(site: Site, count: int) -> list[str]:
    return invite_many(site, "bench", count)


class Qrelay(Site):
    document_selector = "[data-document]"

    def __init__(self, folder: Path, track: Track, strategy: str) -> None:
        super().__init__(folder)
        files = ["--topics", track.topics, "--runs", *track.runs, "--docs", track.documents]
        options = ["--strategy", strategy, "--budget", TARGET, "--seed", 1, "--skip-missing-docs"]
        self.run("create", "bench", *files, *options)

    def __enter__(self) -> Self:
        self.start()
        return self

    def wait_for_worker(self) -> None:
        wait_for(lambda: not self.query("select 1 from judging_job where wanted > done"), 180)

    def sign_in(self, page: Page) -> str:
        page.goto(self.link("bench", "reader"))
        page.click("[data-start]")
        page.wait_for_url(self.url + DESK)
        page.click("[data-start]")
        page.wait_for_selector(self.document_selector)
        self.wait_for_worker()
        return page.url

    def prepare_judgment(self, page: Page, grade: int) -> str:
        if page.locator("[data-start]").count():
            page.click("[data-start]")
        page.wait_for_selector(self.document_selector)
        return str(grade)

    def clients(self, count: int) -> list[Client]:
        links = invite_clients(self, count)
        clients: list[Client] = [Assessor(self.port, link, n) for n, link in enumerate(links)]
        self.wait_for_worker()
        return clients

    def count_stored(self) -> int:
        return self.query("select count(*) from judging_judgment")[0][0]
