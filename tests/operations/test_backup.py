import errno
import hashlib
import json
import shutil
import sqlite3
import stat
import threading
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from zipfile import ZipFile

import pytest

import judging.migrations
from qrelay.errors import InputError
from qrelay_site.operations.backup import saving
from qrelay_site.operations.backup.restoring import restore_backup
from qrelay_site.operations.backup.saving import save_backup
from tests.support.media import picture
from tests.support.services import PostgreSQL
from tests.support.site import Site

JUDGE = """
from qrelay_site.operations.startup import load_site
load_site()
from judging.models import Campaign
from judging.accounts.members import admit
from judging.desk.replay import replay_grades
from judging.jobs.background import run_due_jobs
run_due_jobs(queue="picks")
replay_grades(admit(Campaign.objects.get(), "Zoë"), {grades}, 12)
"""

LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("judging", "{latest}")]
    operations = [
        migrations.RenameField("judgment", "note", "remark"),
        migrations.RunSQL("UPDATE judging_judgment SET remark = 'upgraded'"),
    ]
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory, track):
    site = Site(tmp_path_factory.mktemp("source"))
    corpus = tmp_path_factory.mktemp("corpus")
    records = track.documents.read_text().replace("}", ', "image": "a.png"}')
    (corpus / "docs.jsonl").write_text(records)
    (corpus / "a.png").write_bytes(picture())
    arguments = [corpus if each == track.documents else each for each in track.arguments]
    site.run("create", "trial", *arguments, "--strategy", "statap", "--budget", 8)
    assert site.query("SELECT count(*) FROM judging_image") == [(1,)]
    site.link("trial", "Zoë")
    judge = site.spawn(
        "-c", JUDGE.format(grades=track.grades), program=site.program.with_name("python")
    )
    assert judge.wait() == 0, site.log.read_text()
    return site


@pytest.fixture(scope="module")
def archive(source):
    return Path(source.run("backup").strip())


@pytest.fixture(scope="module")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def environment(request):
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgresql").new_database()}


@pytest.fixture
def later_version(tmp_path):
    """The environment of a qrelay that has one more migration."""
    folder = shutil.copytree(Path(judging.migrations.__file__).parent, tmp_path / "later")
    latest = max(folder.glob("0*.py")).stem
    (folder / "9999_later.py").write_text(LATER_MIGRATION.format(latest=latest))
    (tmp_path / "later_settings.py").write_text(
        "from qrelay_site.settings import *\nMIGRATION_MODULES = {'judging': 'later'}\n"
    )
    return {"PYTHONPATH": str(tmp_path), "DJANGO_SETTINGS_MODULE": "later_settings"}


def contents(archive):
    with ZipFile(archive) as opened:
        return {
            table["model"]: [
                dict(zip(table["columns"], json.loads(line), strict=True))
                for line in opened.read(f"{table['model']}.jsonl").splitlines()
            ]
            for table in json.loads(opened.read("manifest.json"))["tables"]
        }


def altered(archive, path, name, alter, *, mend_checksum=False):
    with ZipFile(archive) as old, ZipFile(path, "w") as new:
        files = {entry: old.read(entry).decode() for entry in old.namelist()}
        sums = [
            hashlib.sha256(text.encode()).hexdigest() for text in (files[name], alter(files[name]))
        ]
        files[name] = alter(files[name])
        if mend_checksum:
            files["manifest.json"] = files["manifest.json"].replace(*sums)
        for entry, text in files.items():
            new.writestr(entry, text)
    return path


def refusal(site, *arguments):
    done = site.attempt(*arguments)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@contextmanager
def busy_writer(site):
    """Raises the campaign's revision and logs an action, both in each transaction."""
    url, stop = site.environment.get("DATABASE_URL"), threading.Event()
    connect = pytest.importorskip("psycopg").connect if url else sqlite3.connect

    def write():
        with closing(connect(url or site.folder / "qrelay.sqlite3")) as database:
            while not stop.wait(0.001):
                database.execute(
                    "UPDATE judging_campaign SET compacted_changes = compacted_changes + 1"
                )
                database.execute(
                    "INSERT INTO judging_auditentry (campaign_id, who, what, created_at) "
                    "VALUES (1, 'writer', 'wrote', '2026-01-01 00:00:00')"
                )
                database.commit()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        stop.set()
        writer.join()


def test_archive_is_private_and_holds_no_session(archive):
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    assert list(archive.parent.iterdir()) == [archive]
    assert len(contents(archive)["judging.judgment"]) == 12
    assert "sessions.session" not in contents(archive)


def test_restore_brings_back_every_row_and_work_goes_on(archive, environment, tmp_path):
    site = Site(tmp_path, **environment)
    # A site that was started once has tables and an owner, but is still empty.
    site.run("owner")

    assert site.run("restore", archive) == "Restored 1 campaign and 12 judgments.\n"

    assert contents(site.run("backup", tmp_path).strip()) == contents(archive)
    assert len(site.run("export", "trial", "--format", "qrels").splitlines()) == 12
    assert "/join/#" in site.link("trial", "a newcomer")
    assert "already has campaigns" in refusal(site, "restore", archive)


def test_backup_is_of_one_moment_while_others_write(archive, environment, tmp_path):
    site = Site(tmp_path, **environment)
    site.run("restore", archive)
    tally = (
        "SELECT compacted_changes, (SELECT COUNT(*) FROM judging_auditentry) FROM judging_campaign"
    )
    [(revision_before, actions_before)] = site.query(tally)

    with busy_writer(site):
        taken = contents(site.run("backup").strip())

    [campaign], actions = taken["judging.campaign"], len(taken["judging.auditentry"])
    revision = campaign["compacted_changes"]
    assert revision - revision_before == actions - actions_before > 0


def test_failed_restore_changes_nothing(archive, environment, tmp_path):
    site = Site(tmp_path, **environment)
    site.run("owner", "olga")
    orphans = altered(
        archive, tmp_path / "a.zip", "judging.member.jsonl", lambda _: "", mend_checksum=True
    )

    assert "Nothing was restored" in refusal(site, "restore", orphans)

    assert site.query("SELECT username FROM auth_user") == [("olga",)]
    assert site.query("SELECT COUNT(*) FROM judging_campaign") == [(0,)]


def test_cut_archive_is_refused(archive, tmp_path):
    (tmp_path / "a.zip").write_bytes(archive.read_bytes()[:-200])

    with pytest.raises(InputError, match=r"a\.zip is damaged"):
        restore_backup(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("judging.judgment.jsonl", "first", "check", "does not match its checksum"),
        ("manifest.json", '"format": 1', '"format": 2', "has format 2"),
    ],
)
def test_altered_archive_or_later_format_is_refused(archive, tmp_path, name, old, new, cause):
    path = altered(archive, tmp_path / "a.zip", name, lambda text: text.replace(old, new))

    with pytest.raises(InputError, match=cause):
        restore_backup(path)


def test_archive_with_a_later_migration_is_refused(archive, tmp_path):
    newer = altered(
        archive, tmp_path / "a.zip", "manifest.json", lambda text: text.replace("0001_", "9999_")
    )

    assert "a.zip comes from a newer qrelay" in refusal(Site(tmp_path), "restore", newer)


def test_backup_overwrites_nothing(archive):
    with pytest.raises(InputError, match="exists"):
        save_backup(archive)


def test_backup_that_fails_leaves_no_file(tmp_path, monkeypatch):
    def fill_disk(file, checkpoint):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(saving, "write_archive", fill_disk)
    monkeypatch.setattr(saving, "snapshot", nullcontext)

    with pytest.raises(InputError, match="could not be written: No space left"):
        save_backup(tmp_path / "a.zip")
    assert list(tmp_path.iterdir()) == []


def test_backup_of_the_wrong_folder_is_refused(tmp_path):
    assert "no campaign" in refusal(Site(tmp_path), "backup")


def test_older_archive_restores_into_a_later_version(archive, environment, later_version, tmp_path):
    site = Site(tmp_path / "site", **environment, **later_version)

    site.run("restore", archive)

    assert site.query("SELECT remark FROM judging_judgment") == [("upgraded",)] * 12


def test_upgrade_is_backed_up_first_and_cannot_be_gone_back_from(archive, later_version, tmp_path):
    today, later = Site(tmp_path / "site"), Site(tmp_path / "site", **later_version)
    today.run("restore", archive)

    later.run("owner")
    later.run("owner")

    [before] = (today.folder / "backups").iterdir()
    assert contents(before) == contents(archive)
    assert "newer qrelay" in refusal(today, "owner")


def test_djangos_own_migrate_takes_the_backup_too(archive, later_version, tmp_path):
    today = Site(tmp_path / "site")
    today.run("restore", archive)
    later = Site(today.folder, today.program.with_name("python"), **later_version)

    later.run(Path(__file__).parents[2] / "manage.py", "migrate", "--skip-checks")

    [before] = (today.folder / "backups").iterdir()
    assert contents(before) == contents(archive)
