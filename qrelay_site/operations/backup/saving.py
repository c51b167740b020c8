"""Write a backup while the site goes on working."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.models import BinaryField, Model
from django.utils import timezone
from tqdm import tqdm

from judging.accounts.revocation_log import Entry
from qrelay.errors import InputError
from qrelay_site.operations.backup.archive import (
    ArchivedTable,
    Manifest,
    write_manifest,
    write_table,
)
from qrelay_site.operations.backup.revocations import write_checkpoint
from qrelay_site.operations.backup.schema import Migrations

# Django makes the first two again. A session's row would sign in whoever read the archive.
# A stored response is of use only to its session.
LEFT_OUT = {
    "auth.permission",
    "contenttypes.contenttype",
    "sessions.session",
    "judging.storedresponse",
}

# On SQLite, `atomic` would take the write lock and stop everyone's judging.
BEGIN_SNAPSHOT = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def backup_path(folder: Path | None = None, purpose: str = "qrelay") -> Path:
    if folder is None:
        folder = settings.DATA_FOLDER / "backups"
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{purpose}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"


def save_backup(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists. Choose a new name, or give a folder.")
    try:
        # Before the snapshot, so that each revocation is in the one or after the other.
        checkpoint = write_checkpoint()
        with whole_file(path) as file, snapshot():
            write_archive(file, checkpoint)
    except OSError as error:
        raise InputError(f"The backup {path} could not be written: {error.strerror}.") from error


def write_archive(file: IO[bytes], checkpoint: Entry) -> None:
    migrations = Migrations()
    migrations.require_known(migrations.applied, "The database")
    models = migrations.models_after(migrations.applied)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        tables = [
            save_table(archive, model)
            for model in models
            if model._meta.label_lower not in LEFT_OUT
        ]
        write_manifest(archive, Manifest(migrations.applied, tables, checkpoint))


def save_table(archive: ZipFile, model: type[Model]) -> ArchivedTable:
    name, fields = model._meta.label_lower, model._meta.concrete_fields
    columns = [field.attname for field in fields]
    has_large_rows = any(isinstance(field, BinaryField) for field in fields)
    rows = model._base_manager.order_by("pk").values_list(*columns)
    streamed = rows.iterator(chunk_size=4 if has_large_rows else 200)
    shown = tqdm(streamed, name, unit=" rows", leave=False, disable=None)
    return write_table(archive, name, columns, shown)


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as of one moment, without blocking writers."""
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_SNAPSHOT[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Write a private file atomically: it gets its name only once it is all on the disk."""
    file = NamedTemporaryFile(dir=path.parent, prefix=".", suffix=".partial", delete=False)  # noqa: SIM115
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
    finally:
        Path(file.name).unlink(missing_ok=True)
