"""Real processes are killed and their services taken away while people judge."""

import json
import os
import signal
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest
import redis

from tests.support.crowd import Caller, Crowd
from tests.support.services import PostgreSQL, Redis
from tests.support.site import Site, kill_group, wait_for
from tests.support.track import write_track

TARGET = 30
TOTAL = 6 * TARGET
OWED = "SELECT 1 FROM judging_job WHERE wanted > done"


def create(site, track):
    site.run("create", "trial", *track.arguments, "--strategy", "mtc", "--budget", TARGET)


def children(process):
    """The workers, whichever thread started them."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    ids = [int(word) for path in lists for word in path.read_text().split()]
    return [pid for pid in ids if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def send(workers, number):
    for pid in workers:
        os.kill(pid, number)


def stop_in_mid_pick(site, crowd, workers):
    """Freeze the workers at a moment when one is picking documents."""

    def caught():
        if not site.query(OWED + " AND task LIKE ?", "%plan_topic"):
            crowd.allow(1)
        send(workers, signal.SIGSTOP)
        if site.query(OWED + " AND task LIKE ? AND holder IS NOT NULL", "%plan_topic"):
            return True
        return send(workers, signal.SIGCONT)

    wait_for(caught, pause=0.003)


def current_estimates(site):
    organiser = Caller(site.url, site.run("token", "trial").strip())

    def current():
        reply = organiser.call("estimates")
        return reply and reply["is_current"] and reply["boards"]

    wait_for(lambda: not site.query(OWED))
    return wait_for(current)


def assert_whole(site, crowd):
    """Every acknowledged judgment is stored once, and the dashboard equals a clean rebuild."""
    rows = site.query(
        "SELECT CAST(submission_id AS text), key, document, grade "
        "FROM judging_judgment JOIN judging_topic ON judging_topic.id = topic_id"
    )
    assert {key.replace("-", ""): tuple(rest) for key, *rest in rows} == crowd.acknowledged
    assert len({row[1:3] for row in rows}) == len(rows) == TOTAL

    live = current_estimates(site)
    for table in ("evaluation_snapshotpart", "evaluation_snapshot"):
        site.query(f"DELETE FROM {table}")
    assert current_estimates(site) == live


def health(site):
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        connection.request("GET", "/health/")
        return json.load(connection.getresponse())


def test_killing_the_server_or_its_worker_loses_nothing(tmp_path, track):
    with Site(tmp_path) as site:
        create(site, track)
        with Crowd(site.start(), "trial", track.grades) as crowd:
            crowd.allow(40)
            crowd.reach(15)
            site.kill()
            site.start()
            crowd.judge(20)
            assert crowd.failures

            stop_in_mid_pick(site, crowd, workers := children(site.server))
            send(workers, signal.SIGKILL)
            crowd.reach(TOTAL)
        assert_whole(site, crowd)


def test_redis_postgresql_and_celery_can_each_fail(tmp_path, track):
    with PostgreSQL() as database, Redis() as broker:
        services = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        with (
            Site(tmp_path / "web", **services) as site,
            Site(tmp_path / "other", **services) as far,
        ):
            create(site, track)
            site.start()
            assert health(site) == {"database": True, "broker": True, "worker": False}
            with Crowd(site, "trial", track.grades) as crowd:
                crowd.judge(10)
                deliver_twice(broker)
                worker = far.spawn("worker")
                wait_for(
                    lambda: all(health(site).values()) and not int(broker.ask("LLEN", "picks"))
                )

                stop_in_mid_pick(site, crowd, workers := children(worker))
                broker.stop()
                send(workers, signal.SIGCONT)
                crowd.judge(10)
                assert not health(site)["broker"]
                assert not crowd.failures
                broker.start()
                crowd.judge(10)
                broker.empty()

                crowd.allow(25)
                crowd.judge(5)
                database.restart()
                crowd.judge(10)

                wait_for(lambda: not site.query(OWED))
                stop_in_mid_pick(site, crowd, workers)
                kill_group(worker)
                far.spawn("worker")
                crowd.reach(TOTAL)
            assert_whole(site, crowd)


def deliver_twice(broker):
    with redis.from_url(broker.url) as client:
        waiting = client.lrange("picks", 0, -1)
        assert waiting
        client.lpush("picks", *waiting)


def test_killed_command_is_not_finished_by_the_worker_and_can_be_given_again(tmp_path):
    track = write_track(tmp_path / "track", topics=1200, runs=2, documents=30, depth=20)
    with Site(tmp_path / "site").start() as site:
        command = site.spawn("create", "trial", *track.arguments, "--strategy", "depth")
        wait_for(lambda: site.query("SELECT 1 FROM judging_topic"), pause=0.005)
        kill_group(command)
        assert site.query("SELECT status FROM judging_campaign") == [("draft",)]

        wait_for(lambda: not site.query("SELECT 1 FROM judging_topic"))
        assert site.query("SELECT status FROM judging_import") == [("failed",)]
        site.run("create", "trial", *track.arguments, "--strategy", "depth")

        pools = [
            json.loads(row[0]) for row in site.query("SELECT documents FROM judging_topicpool")
        ]
        assert len(pools) == 1200
        assert site.query("SELECT count(*) FROM judging_document") == [(sum(map(len, pools)),)]


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "none", tmp_path]).returncode:
        pytest.skip("Filling a disk needs the right to mount one")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_full_disk_acknowledges_nothing_that_it_could_not_store(small_disk, track):
    with Site(small_disk) as site:
        create(site, track)
        with Crowd(site.start(), "trial", track.grades) as crowd:
            crowd.judge(5)
            with suppress(OSError):
                (small_disk / "ballast").write_bytes(bytes(50 * 2**20))
            crowd.allow(TOTAL)
            wait_for(lambda: crowd.failures > 5)
            (small_disk / "ballast").unlink()
            crowd.reach(TOTAL)
        assert_whole(site, crowd)
