"""A file that records every withdrawal of access, so that restoring a backup undoes none.

It lies outside the database, which a restore turns back. Each line is one JSON object.
`qrelay_site.operations.backup.revocations` reads it.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from filelock import FileLock

from judging.models import Credential, Member

FILE_NAME = "revocations.jsonl"

Entry = dict[str, Any]


def log_path() -> Path:
    return settings.DATA_FOLDER / FILE_NAME


def append_entries(path: Path, entries: Iterable[Entry]) -> None:
    with FileLock(path.with_suffix(".lock")), path.open("a", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(entry)}\n" for entry in entries)
        file.flush()
        os.fsync(file.fileno())


def log_on_commit(entries: list[Entry]) -> None:
    # After the commit, so that a backup holds every change that was logged before it began.
    transaction.on_commit(lambda: append_entries(log_path(), entries))


def log_revocations(credentials: Iterable[Credential]) -> None:
    log_on_commit([{"revoked": credential.digest} for credential in credentials])


def log_demotion(member: Member) -> None:
    """Record that a member was made an assessor, or removed."""
    log_on_commit([{"member": member.pk, "name": member.name, "is_removed": member.is_removed}])


def log_former_owner(owner: User) -> None:
    log_on_commit([{"former_owner": owner.username}])
