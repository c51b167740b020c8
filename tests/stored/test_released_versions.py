"""Each folder here is what a released version stored. Add one with each release; change none.

They hold two invented campaigns, part judged, and the exports that their version gave.
"""

import hashlib
import shutil
from pathlib import Path

import pytest

from tests.support.crowd import Caller, Crowd
from tests.support.site import Site, wait_for
from tests.support.track import write_track

VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))


def open_data_folder(version, site):
    shutil.copytree(version / "data", site.folder, dirs_exist_ok=True)


def restore_backup(version, site):
    site.run("restore", version / "backup.zip")


@pytest.mark.parametrize("load", [open_data_folder, restore_backup])
@pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)
def test_it_opens_whole_and_judging_goes_on(tmp_path, version, load):
    with Site(tmp_path / "site") as site:
        load(version, site)

        for expected in (version / "expected").iterdir():
            site.run("export", expected.stem, "--format", expected.suffix[1:], "-o", "exported")
            assert (site.folder / "exported").read_text("utf-8") == expected.read_text("utf-8")
        bundles = site.query(
            "SELECT sha256, content FROM evaluation_release "
            "JOIN evaluation_releasechunk ON release_id = evaluation_release.id"
        )
        assert [hashlib.sha256(bundle).hexdigest() == sum_ for sum_, bundle in bundles] == [
            True
        ] * 2

        site.query("UPDATE judging_assignment SET expires_at = '2000-01-01'")
        site.start()
        grades = write_track(tmp_path / "track", topics=4, documents=20).grades
        finish(site, 1, "sampled", grades, runs=3)
        finish(site, 2, "adaptive", grades, runs=4)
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
