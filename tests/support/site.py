"""The product as users run it: real processes on loopback, with their own data folder."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

QRELAY = Path(sys.executable).with_name("qrelay")
DATABASE = "qrelay.sqlite3"
MIGRATE = "from qrelay_site.operations.startup import *; load_site(); migrate_database()"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=60, pause=0.1):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting after {seconds} s"
        time.sleep(pause)
    return value


def accepts_connections(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def kill_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@cache
def empty_site_folder():
    """Migrate a database once, since that takes longer than most commands do."""
    site = Site(tempfile.mkdtemp(dir=os.environ.get("QRELAY_DATA")))
    subprocess.run([sys.executable, "-c", MIGRATE], env=site.environment, check=True)
    return site.folder


class Site:
    def __init__(self, folder, program=QRELAY, **environment):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.program = program
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "site.log"
        self.processes = []
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
        }
        own = {"QRELAY_DATA": str(self.folder), "QRELAY_URL": self.url}
        self.environment = inherited | own | environment

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            kill_group(process)

    def skip_migrating(self, command):
        """Give a new site on SQLite its tables. An installed program must make its own."""
        is_plain = self.program == QRELAY and "DATABASE_URL" not in self.environment
        if is_plain and command in ("create", "serve") and not (self.folder / DATABASE).exists():
            shutil.copy(empty_site_folder() / DATABASE, self.folder)

    def attempt(self, *arguments):
        self.skip_migrating(arguments[0])
        command = [self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )

    def run(self, *arguments):
        """What a command that must succeed prints."""
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def spawn(self, *arguments, program=None):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [program or self.program, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def start(self, command="serve"):
        self.skip_migrating(command)
        self.server = self.spawn(command, "--port", self.port)
        wait_for(lambda: self.server.poll() is not None or accepts_connections(self.port))
        assert self.server.poll() is None, self.log.read_text()
        return self

    def start_with_worker(self):
        """Start the server, and the Celery worker that a site with Redis needs besides."""
        if "REDIS_URL" in self.environment:
            self.spawn("worker")
        return self.start()

    def kill(self):
        """`kill -9` of the server and its children."""
        kill_group(self.server)

    def link(self, campaign, user, organiser=False):
        flags = ["--organiser"] if organiser else []
        return self.run("invite", campaign, user, *flags).splitlines()[-1]

    def query(self, sql, *parameters):
        if url := self.environment.get("DATABASE_URL"):
            import psycopg

            with psycopg.connect(url) as database:
                cursor = database.execute(sql.replace("?", "%s"), parameters)
                return cursor.fetchall() if cursor.description else []
        path = self.folder / DATABASE
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            return database.execute(sql, parameters).fetchall()
