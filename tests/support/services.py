"""Throwaway PostgreSQL and Redis servers on loopback. A test that lacks the program is skipped."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.site import free_port, wait_for


def find_program(name):
    # Debian keeps PostgreSQL's server programs off the PATH.
    packaged = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (packaged[-1] if packaged else pytest.skip(f"{name} is missing"))


class Service:
    """Runs within a `with` block. Its port and its files outlast a restart."""

    user = None

    def __enter__(self):
        self.program = find_program(self.program_name)
        self.port = free_port()
        # Not under pytest's folder, which another user could not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="qrelay-service-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self.prepare()
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output
            )
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, log.read_text()
        return self

    def stop(self):
        """As abruptly as the server allows, cutting off its clients."""
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()


class PostgreSQL(Service):
    program_name = "postgres"
    # An immediate shutdown: the next start has to recover from the write-ahead log.
    stop_signal = signal.SIGQUIT
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None

    @property
    def url(self):
        return f"postgres://qrelay@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        options = ["--auth=trust", "--username=qrelay", "--encoding=UTF8", "--no-locale", "-N"]
        command = [find_program("initdb"), *options, "data"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [self.program, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def is_ready(self):
        probe = [find_program("pg_isready"), "--quiet", "--dbname", self.url]
        return subprocess.run(probe).returncode == 0

    def new_database(self):
        """The URL of an empty database, so that tests can share one server."""
        name = f"test_{uuid4().hex}"
        subprocess.run([find_program("createdb"), "--maintenance-db", self.url, name], check=True)
        return f"{self.url.rpartition('/')[0]}/{name}"


class Redis(Service):
    """It saves nothing, so a restart also empties it."""

    program_name = "redis-server"
    stop_signal = signal.SIGKILL

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def ask(self, *words):
        command = [find_program("redis-cli"), "-u", self.url, *words]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    def is_ready(self):
        return self.ask("PING") == "PONG"

    def empty(self):
        assert self.ask("FLUSHALL") == "OK"
