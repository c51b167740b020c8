"""Real requests from many threads, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.assessors import DeskVisitor, invite_many
from tests.support.services import PostgreSQL
from tests.support.site import Site
from tests.support.track import write_track

TOPICS, TARGET, ASSESSORS = 16, 5, 8


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, tmp_path):
    with ExitStack() as running:
        environment = {}
        if request.param == "postgresql":
            environment["DATABASE_URL"] = running.enter_context(PostgreSQL()).url
        yield running.enter_context(Site(tmp_path / "site", **environment))


def test_a_crowd_judges_each_topic_once_and_keeps_to_the_budget(site, tmp_path):
    track = write_track(tmp_path / "track", topics=TOPICS)
    site.run("create", "trial", *track.arguments, "--strategy", "mtc", "--budget", TARGET)
    site.query("UPDATE judging_campaign SET budget = ?", (TOPICS - 2) * TARGET)
    links = invite_many(site, "trial", ASSESSORS)
    site.start()

    def work(link):
        assessor, count = DeskVisitor(site.port, link), 0
        while assessor.has_work():
            assessor.judge(count % 3)
            count += 1
        return count

    with ThreadPoolExecutor(ASSESSORS) as threads:
        acknowledged = sum(threads.map(work, links))

    by_topic = site.query(
        "SELECT count(*), count(DISTINCT document), count(DISTINCT assessor_id) "
        "FROM judging_judgment GROUP BY topic_id"
    )
    assert by_topic == [(TARGET, TARGET, 1)] * (TOPICS - 2)
    assert acknowledged == (TOPICS - 2) * TARGET
    assert "Traceback" not in site.log.read_text()
