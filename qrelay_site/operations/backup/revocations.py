"""Keep a restore from giving back access that was withdrawn after the backup.

A backup writes a checkpoint in the site's revocation log, and its manifest says where. A restore
applies what the log has after that checkpoint. It also notes there where the new site's log is, so
that another restore of the same backup finds that site's revocations too.
"""

import json
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from judging.accounts.revocation import count_credentials
from judging.accounts.revocation_log import FILE_NAME, Entry, append_entries, log_path
from judging.models import Credential, Member

UNKNOWN = "No record was found of all that was revoked after this backup."


def write_checkpoint() -> Entry:
    """Mark this moment in the site's log, and return what finds the mark again."""
    # With a broker the site may have several machines, each with only a part of the log.
    if settings.CELERY_BROKER_URL:
        return {"log": None, "checkpoint": None}
    checkpoint = uuid4().hex
    append_entries(log_path(), [{"checkpoint": checkpoint}])
    return {"log": str(log_path()), "checkpoint": checkpoint}


def read_log(path: Path) -> list[Entry]:
    try:
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    except (OSError, ValueError):
        return []


class Revocations:
    """What was withdrawn after a backup, on its own site and on those restored since."""

    def __init__(self, archive: Path, mark: Entry | None) -> None:
        self.mark = mark
        self.entries: list[Entry] = []
        self.is_complete = mark is not None
        self.followed: list[Entry] = []
        if mark:
            self.follow(mark)
        else:
            # The archive is older than any log. By default it is in its site's data folder.
            for path in {archive.resolve().parent.parent / FILE_NAME, log_path()}:
                self.entries += read_log(path)

    def follow(self, mark: Entry) -> None:
        self.followed.append(mark)
        start = {"checkpoint": mark["checkpoint"]}
        # The data folder may have been moved here.
        logs = [read_log(Path(path)) for path in {mark["log"], str(log_path())} if path]
        tails = [log[log.index(start) + 1 :] for log in logs if start in log]
        self.is_complete &= bool(tails)
        for entry in (entry for tail in tails for entry in tail):
            self.entries.append(entry)
            if (later := entry.get("restored_to")) and later not in self.followed:
                self.follow(later)

    @transaction.atomic
    def apply(self, keep_links: bool | None) -> str:
        """Withdraw it all again from the restored site, and say what became of the links.

        If the record is incomplete, revoke every link and token. The versions that kept no log
        promised that links outlive a restore, so their archives keep them by default.
        """
        self.link_logs()
        self.withdraw_roles()
        if keep_links is None:
            keep_links = self.is_complete or self.mark is None
        digests = {entry.get("revoked") for entry in self.entries}
        restored = list(Credential.objects.unrevoked())
        revoked = [each for each in restored if each.digest in digests or not keep_links]
        # Not logged, so that a rehearsal has no bearing on the real restore.
        rows = Credential.objects.filter(pk__in=[each.pk for each in revoked])
        rows.update(revoked_at=timezone.now())
        return self.describe(revoked, len(restored) - len(revoked))

    def link_logs(self) -> None:
        """Point the old site's log to this site's."""
        own = write_checkpoint()
        if self.mark and self.mark["log"]:
            with suppress(OSError):
                if Path(self.mark["log"]).exists():
                    append_entries(Path(self.mark["log"]), [{"restored_to": own}])

    def withdraw_roles(self) -> None:
        for entry in self.entries:
            if "former_owner" in entry:
                User.objects.filter(username=entry["former_owner"]).update(is_staff=False)
            elif "member" in entry:
                member = Member.objects.filter(pk=entry["member"], name=entry["name"])
                member.update(role=Member.Role.ASSESSOR)
                if entry["is_removed"]:
                    member.update(is_removed=True)

    def describe(self, revoked: list[Credential], kept_count: int) -> str:
        lines = [] if self.is_complete or not (revoked or kept_count) else [UNKNOWN]
        if revoked and kept_count:
            lines.append(f"Left {count_credentials(revoked)} revoked. The others work.")
        elif revoked:
            lines.append(
                f"Revoked {count_credentials(revoked)}: all that there were. Sign in with "
                "`qrelay owner`, and make new links on each People page."
            )
        elif lines:
            lines.append("Every link and token in it works. Revoke again any that should not.")
        return "\n".join(lines)
