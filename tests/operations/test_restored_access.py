"""A restore gives back no access that was withdrawn after the backup."""

import shutil
from pathlib import Path

import pytest

from tests.support.site import Site

SET_UP = """
from qrelay_site.operations.startup import load_site, migrate_database
load_site()
migrate_database()
from judging.accounts.credentials import issue_token
from judging.accounts.members import admit, invite, remove, set_role
from judging.accounts.owners import add_creator, owner_link, revoke_owner
from judging.models import Campaign
from qrelay_site.operations.backup.saving import save_backup
from pathlib import Path

campaign = Campaign.objects.create(name="north", targets=[8])
creator = add_creator(campaign)
owner_link("olga")
owner_link("omar")
for name in ("kept", "demoted", "removed"):
    invite(campaign, name, "organiser")
issue_token(admit(campaign, "removed"), "CI")
save_backup(Path("backup.zip"))
remove(creator, admit(campaign, "removed"))
set_role(creator, admit(campaign, "demoted"), "assessor")
revoke_owner("olga")
"""

HOLDERS = """
SELECT COALESCE(name, username) FROM judging_credential
LEFT JOIN judging_member ON member_id = judging_member.id
LEFT JOIN auth_user ON owner_id = auth_user.id
WHERE revoked_at IS NULL ORDER BY 1
"""


@pytest.fixture
def source(tmp_path):
    site = Site(tmp_path / "source")
    script = site.spawn("-c", SET_UP, program=site.program.with_name("python"))
    assert script.wait() == 0, site.log.read_text()
    return site


def holders(site):
    return [name for (name,) in site.query(HOLDERS)]


def test_revocations_are_carried_over_from_every_site_since_the_backup(source, tmp_path):
    first, second = Site(tmp_path / "first"), Site(tmp_path / "second")

    done = first.attempt("restore", source.folder / "backup.zip")

    assert done.stderr == "Left 2 links and 1 token revoked. The others work.\n"
    assert holders(first) == ["demoted", "kept", "omar"]
    assert first.query("SELECT name, role, is_removed FROM judging_member ORDER BY id")[1:] == [
        ("kept", "organiser", False),
        ("demoted", "assessor", False),
        ("removed", "assessor", True),
    ]
    assert first.query("SELECT username FROM auth_user WHERE NOT is_staff") == [("olga",)]

    first.run("owner", "omar", "--revoke")
    second.run("restore", source.folder / "backup.zip")

    assert holders(second) == ["demoted", "kept"]


def test_without_the_old_data_folder_all_is_revoked_unless_the_operator_knows_better(
    source, tmp_path
):
    archive = Path(shutil.move(source.folder / "backup.zip", tmp_path))
    shutil.rmtree(source.folder)
    cautious, trusting = Site(source.folder), Site(tmp_path / "trusting")

    done = cautious.attempt("restore", archive)
    trusting.run("restore", archive, "--keep-links")

    assert "Revoked 5 links and 1 token" in done.stderr
    assert holders(cautious) == []
    assert len(holders(trusting)) == 6
