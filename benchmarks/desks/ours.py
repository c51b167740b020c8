"""`qrelay serve` on SQLite with its worker, as it comes."""

import json
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self
from uuid import uuid4

import numpy as np
from playwright.sync_api import Page

from benchmarks.desks.measuring import Client, Visitor, draw_grade
from qrelay.formats import read_documents
from tests.support.site import Site, wait_for
from tests.support.track import write_track

TARGET = 128
DESK = "/campaigns/1/desk/"
INVITE = """
import sys
from qrelay_site.startup import load_site
load_site()
from judging.people import find_campaign, invite
print(*(invite(find_campaign("bench"), f"client {n}") for n in range(int(sys.argv[1]))))
"""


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


class Assessor(Visitor):
    """Sends what the desk's page sends."""

    def __init__(self, port: int, link: str, seed: int) -> None:
        super().__init__(port)
        self.rng = np.random.default_rng(seed)
        self.ask("/join/")
        self.ask("/join/", {"link": link}, is_form=True)
        [self.owner] = re.findall(r'"owner": "(\w+)"', self.ask(DESK).decode())
        self.take_topic()

    def exchange(self, **letter: object) -> dict | None:
        reply = json.loads(self.ask(f"{DESK}exchange/", {"owner": self.owner, **letter}))
        if reply["refusals"]:
            raise RuntimeError(reply["refusals"])
        return reply.get("sitting")

    def take_topic(self) -> None:
        self.sitting = wait_for(lambda: self.exchange(wants_topic=True))
        self.have = [document["key"] for document in self.sitting["documents"]]

    def __call__(self) -> None:
        if not self.sitting["fork"]:
            self.take_topic()
        assignment = self.sitting["assignment"]
        entry = {
            "assignment": assignment,
            "submission_id": uuid4().hex,
            "document": self.sitting["fork"][0],
            "grade": draw_grade(self.rng),
            "active_seconds": 10,
        }
        self.sitting = self.exchange(entries=[entry], assignment=assignment, have=self.have)
        self.have = self.have[-24:] + [document["key"] for document in self.sitting["documents"]]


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

    def prepare_turn(self, page: Page, grade: int) -> str:
        if page.locator("[data-start]").count():
            page.click("[data-start]")
        page.wait_for_selector(self.document_selector)
        return str(grade)

    def clients(self, count: int) -> list[Client]:
        command = [sys.executable, "-c", INVITE, str(count)]
        links = subprocess.check_output(command, env=self.environment, text=True).split()
        assessors: list[Client] = [Assessor(self.port, link, n) for n, link in enumerate(links)]
        self.wait_for_worker()
        return assessors

    def count_stored(self) -> int:
        return self.query("select count(*) from judging_judgment")[0][0]
