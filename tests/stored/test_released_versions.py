"""Each folder here is what a released version stored. Add one with each release; change none.

Each holds invented campaigns, partly judged, and the exports that their version gave.
`0.1.0-in-progress` was stopped in mid-work: it owes one job of every type, and has a half-judged
topic in a million-query, a diversity and a session campaign.
"""

import hashlib
import shutil
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

import pytest

from tests.support.crowd import Caller, Crowd
from tests.support.services import PostgreSQL
from tests.support.site import Site, wait_for
from tests.support.track import write_track

STORED = Path(__file__).parent


def open_data_folder(version, site):
    shutil.copytree(version / "data", site.folder, dirs_exist_ok=True)


def restore_backup(version, site):
    site.run("restore", version / "backup.zip")


def assert_same_exports(version, site):
    for expected in (version / "expected").iterdir():
        site.run("export", expected.stem, "--format", expected.suffix[1:], "-o", "exported")
        assert (site.folder / "exported").read_text("utf-8") == expected.read_text("utf-8")


@pytest.mark.parametrize("load", [open_data_folder, restore_backup])
def test_it_opens_whole_and_judging_goes_on(tmp_path, load):
    version = STORED / "0.1.0"
    with Site(tmp_path / "site") as site:
        load(version, site)

        assert_same_exports(version, site)
        bundles = site.query(
            "SELECT sha256, content FROM evaluation_release "
            "JOIN evaluation_releasechunk ON release_id = evaluation_release.id"
        )
        assert [hashlib.sha256(bundle).hexdigest() == sum_ for sum_, bundle in bundles] == [
            True
        ] * 2

        assert site.query(
            "SELECT role, summary FROM judging_upload WHERE batch_id = 1 ORDER BY role"
        ) == [
            ("gold", "4 grades on 4 topics"),
            ("machine_labels", "80 grades on 4 topics"),
            ("qrels", "1 grade on 1 topic"),
            ("runs", "3 runs"),
            ("topics", "4 topics"),
        ]
        for rows in ("gold WHERE", "run WHERE", "judgment WHERE role = 'imported' AND"):
            assert not site.query(f"SELECT 1 FROM judging_{rows} upload_id IS NULL")

        site.query("UPDATE judging_assignment SET expires_at = '2000-01-01'")
        site.start()
        grades = write_track(tmp_path / "track", topics=4, documents=20).grades
        finish(site, 1, "sampled", grades, runs=3)
        finish(site, 2, "adaptive", grades, runs=4)
        assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    ("load", "database"),
    [(open_data_folder, None), (restore_backup, PostgreSQL)],
    ids=["folder", "backup-on-postgresql"],
)
def test_owed_jobs_are_done_and_half_judged_topics_go_on(tmp_path, load, database):
    version = STORED / "0.1.0-in-progress"
    with ExitStack() as stack:
        environment = {"DATABASE_URL": stack.enter_context(database()).url} if database else {}
        site = stack.enter_context(Site(tmp_path / "site", **environment))
        load(version, site)

        assert_same_exports(version, site)
        assert site.query(
            "SELECT name, role, is_excluded FROM judging_member WHERE campaign_id = 1 ORDER BY id"
        ) == [
            ("Site owner", "organiser", False),
            ("Assessor 1", "assessor", False),
            ("Organiser 2", "organiser", False),
            ("Assessor 2", "assessor", True),
        ]

        site.query("UPDATE judging_assignment SET expires_at = '2000-01-01'")
        site.start()
        wait_for(lambda: not site.query("SELECT 1 FROM judging_job WHERE wanted > done"))
        assert site.query("SELECT name FROM judging_run WHERE is_late") == [("late",)]
        assert site.query("SELECT SUM(top_up) FROM judging_topic") == [(4,)]
        assert not site.query("SELECT 1 FROM judging_campaign WHERE name = 'deleted'")
        [(bundle,)] = site.query("SELECT content FROM evaluation_releasechunk")
        assert b"1 document (D1-3)" in ZipFile(BytesIO(bundle)).read("report.html")

        finish(site, 1, "million", write_track(tmp_path / "track", topics=4).grades, runs=5)
        for campaign_id, name in [(2, "diversity"), (3, "session")]:
            token = site.run("token", name, "Assessor 1").strip()
            assessor = Caller(site.url, token, campaign_id)
            shown = assessor.call("next", {})
            answer = {"topic": shown["topic"]["id"], "document": shown["document"]["id"]}
            answer |= {"first_query_grade": 0} if name == "session" else {"subtopics": ["2"]}
            assert assessor.call("judgments", answer | {"grade": 1, "submission_id": uuid4().hex})
        assert "Traceback" not in site.log.read_text()


def finish(site, campaign_id, name, grades, runs):
    unfinished = "SELECT 1 FROM judging_topic WHERE campaign_id = ? AND finished_at IS NULL"
    assert site.query(unfinished, campaign_id)
    with Crowd(site, name, grades, size=1, campaign_id=campaign_id) as crowd:
        crowd.allow(100)
        wait_for(lambda: not site.query(unfinished, campaign_id))
    organiser = Caller(site.url, site.run("token", name).strip(), campaign_id)
    wait_for(lambda: organiser.call("estimates")["is_current"])
    estimates = organiser.call("estimates")
    assert (estimates["topics"], len(estimates["boards"][0]["runs"])) == (4, runs)
