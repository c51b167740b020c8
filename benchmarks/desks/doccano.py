"""doccano on SQLite with its own number of workers, set up for four grades."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np
from playwright.sync_api import Page
from uv import find_uv_bin

from benchmarks.desks.measuring import Client, draw_grade
from tests.support.assessors import Visitor
from tests.support.site import Site, accepts_connections, wait_for

# It does not start with the newest of these.
REQUIREMENTS = ["doccano==1.8.4", "marshmallow<4", "numpy<2", "setuptools<80"]
PROJECT = "/v1/projects/1"
PASSWORD = "for-a-benchmark"
# Runs in doccano's own environment.
FILL = """
import json, sys
from backend import cli
import django
django.setup()
cli.command_db_init(None)
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from examples.models import Example
from label_types.models import CategoryType
from projects.models import Member, TextClassificationProject
from roles.models import Role

texts, people, password = json.load(sys.stdin)
project = TextClassificationProject.objects.create(
    name="bench",
    description="bench",
    project_type="DocumentClassification",
    single_class_classification=True,
)
password = make_password(password)
for n in range(people):
    user = User.objects.create(username=f"user{n}", password=password)
    Member.objects.create(project=project, user=user, role=Role.objects.get(name="annotator"))
for grade in "0123":
    CategoryType.objects.create(project=project, text=f"Grade {grade}", suffix_key=grade)
Example.objects.bulk_create(Example(project=project, text=text) for text in texts)
"""


def install_doccano(venv: Path) -> Path:
    uv = find_uv_bin()
    subprocess.run([uv, "venv", "--quiet", "--python", "3.11", venv], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", venv, *REQUIREMENTS], check=True)
    return venv


class Annotator(Visitor):
    """A client that labels, confirms and loads the next text, in its own part of the list."""

    def __init__(self, port: int, number: int, first: int) -> None:
        super().__init__(port)
        self.rng = np.random.default_rng(number)
        self.offsets = count(first)
        self.ask("/v1/auth/login/", {"username": f"user{number}", "password": PASSWORD})
        self.load_next()

    def load_next(self) -> None:
        listed = self.ask(f"{PROJECT}/examples?limit=1&offset={next(self.offsets)}")
        self.example = f"{PROJECT}/examples/{json.loads(listed)['results'][0]['id']}"

    def __call__(self) -> None:
        self.ask(f"{self.example}/categories", {"label": 1 + draw_grade(self.rng)})
        self.ask(f"{self.example}/states", {})
        self.load_next()


class Doccano(Site):
    document_selector = ".v-card__text.highlight"

    def __init__(self, folder: Path, venv: Path, texts: list[str], people: int) -> None:
        self.database = folder / "db.sqlite3"
        super().__init__(
            folder,
            program=venv / "bin/gunicorn",
            DOCCANO_HOME=str(folder),
            DATABASE_URL=f"sqlite:///{self.database}",
            PYTHONDONTWRITEBYTECODE="",
            DJANGO_SETTINGS_MODULE="config.settings.production",
            STANDALONE="True",
        )
        [self.backend] = venv.glob("lib/*/site-packages/backend")
        self.share = len(texts) // people
        # Numbered, so that the stopwatch can tell identical documents apart.
        given = json.dumps([[f"{n}. {text}" for n, text in enumerate(texts)], people, PASSWORD])
        subprocess.run(
            [venv / "bin/python", "-c", FILL],
            input=given.encode(),
            env=self.environment,
            cwd=folder,
            check=True,
            capture_output=True,
        )

    def __enter__(self) -> Self:
        # `doccano webserver` does just this, but listens on every interface.
        workers = 2 * (os.cpu_count() or 1) + 1
        options = ["--workers", workers, "--timeout", 300, "--chdir", self.backend]
        self.spawn("config.wsgi", "--bind", f"127.0.0.1:{self.port}", *options)
        wait_for(lambda: accepts_connections(self.port))
        return self

    def sign_in(self, page: Page) -> str:
        credentials = {"username": "user0", "password": PASSWORD}
        page.request.post(f"{self.url}/v1/auth/login/", data=credentials, timeout=300_000)
        return f"{self.url}/projects/1/text-classification?page=1"

    def prepare_judgment(self, page: Page, grade: int) -> str:
        for key, saved in [(str(grade), "**/categories"), ("Enter", "**/states")]:
            with page.expect_response(saved):
                page.keyboard.press(key)
            page.wait_for_timeout(100)
        return "ArrowRight"

    def clients(self, count: int) -> list[Client]:
        return [Annotator(self.port, n, n * self.share) for n in range(1, count + 1)]

    def count_stored(self) -> int:
        with closing(sqlite3.connect(self.database, timeout=30)) as database:
            return database.execute("select count(*) from labels_category").fetchone()[0]
