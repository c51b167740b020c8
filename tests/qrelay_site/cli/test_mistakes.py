"""Ordinary mistakes end in one message, never in a traceback."""

from pathlib import Path

import pytest

from tests.support.site import Site


def failure(site, *arguments):
    done = site.attempt(*arguments)
    assert done.returncode == 1
    [message] = done.stderr.splitlines()
    return message


def test_a_folder_given_as_the_output_is_named(track, tmp_path):
    message = failure(Site(tmp_path), "evaluate", track.qrels, track.runs[0], "-o", tmp_path)

    assert "Is a directory" in message


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named(track, tmp_path):
    message = failure(Site(tmp_path), "evaluate", track.qrels, track.runs[0], "-o", "/dev/full")

    assert "No space left" in message


@pytest.mark.parametrize(
    ("folder", "address", "cause"),
    [
        ("qrelay.sqlite3/data", "", "Not a directory"),
        (".", "", "file is not a database"),
        (".", "localhost/qrelay", "DATABASE_URL must look like"),
    ],
)
def test_a_site_that_cannot_be_opened_says_why(tmp_path, folder, address, cause):
    (tmp_path / "qrelay.sqlite3").write_text("Something else entirely. " * 50)
    site = Site(tmp_path, QRELAY_DATA=str(tmp_path / folder), DATABASE_URL=address)

    assert cause in failure(site, "owner")
