"""Restore a backup into an empty site."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.models import Model
from tqdm import tqdm

from judging.database.bulk import in_batches
from qrelay.errors import InputError
from qrelay_site.operations.backup.archive import (
    ArchivedTable,
    Manifest,
    read_lines,
    verify_archive,
)
from qrelay_site.operations.backup.revocations import Revocations
from qrelay_site.operations.backup.schema import Migrations, has_campaigns


def restore_backup(path: Path, keep_links: bool | None = None) -> str:
    """Build the tables as the archive knew them and fill them, in one transaction; then migrate.

    Return a note of what became of the links and tokens, if any did not simply go on working.
    """
    manifest = verify_archive(path)
    Migrations().require_known(manifest.migrations, path.name)
    try:
        # SQLite alters tables in a transaction only if these checks were off when it began.
        with connection.constraint_checks_disabled(), transaction.atomic():
            drop_unused_tables()
            Migrations().apply(manifest.migrations)
            load_tables(path, manifest)
    except DatabaseError as error:
        raise InputError(f"Nothing was restored from {path.name}: {error}") from error
    call_command("migrate", verbosity=0)
    return Revocations(path, manifest.revocations).apply(keep_links)


def drop_unused_tables() -> None:
    """Drop the tables of a site that has no campaign, and refuse any other site."""
    if has_campaigns():
        raise InputError(
            "This site already has campaigns, and nothing was changed. "
            "Restore into a new QRELAY_DATA folder, or a new database at DATABASE_URL."
        )
    migrations = Migrations()
    migrations.require_known(migrations.applied, "The database")
    with connection.schema_editor() as editor:
        for model in migrations.models_after(migrations.applied):
            editor.delete_model(model)
    for app, name in migrations.applied:
        migrations.executor.recorder.record_unapplied(app, name)


def load_tables(path: Path, manifest: Manifest) -> None:
    models = Migrations().models_after(manifest.migrations)
    by_name = {model._meta.label_lower: model for model in models}
    # PostgreSQL checks a key that was added in this transaction row by row; this defers it again.
    connection.check_constraints()
    with ZipFile(path) as archive:
        for table in manifest.tables:
            lines = read_lines(archive, table)
            shown = tqdm(lines, table.model, table.rows, leave=False, unit=" rows", disable=None)
            insert_rows(by_name[table.model], table, shown)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def insert_rows(model: type[Model], table: ArchivedTable, lines: Iterable[bytes]) -> None:
    """Insert rows by SQL, because saving a model would overwrite their timestamps."""
    # Not the proxy, which costs a look-up for every value.
    database = connections[DEFAULT_DB_ALIAS]
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_column[column] for column in table.columns]
    quote = database.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})"

    def prepare(line: bytes) -> list[Any]:
        pairs = zip(fields, json.loads(line), strict=True)
        return [field.get_db_prep_save(field.to_python(value), database) for field, value in pairs]

    with database.cursor() as cursor:
        for batch in in_batches(lines, size_of=len):
            cursor.executemany(statement, [prepare(line) for line in batch])
