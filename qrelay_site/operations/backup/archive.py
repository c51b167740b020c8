"""The archive's layout: a manifest, and a file for each table with a JSON array for each row."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.utils import timezone

from qrelay.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"


class ArchivedTable(NamedTuple):
    model: str
    columns: list[str]
    rows: int
    sha256: str


class Manifest(NamedTuple):
    migrations: set[tuple[str, str]]
    tables: list[ArchivedTable]
    # Where later revocations are logged. Older archives do not say.
    revocations: dict[str, Any] | None


def file_name(model: str) -> str:
    return f"{model}.jsonl"


def as_text(value: Any) -> str:
    """Convert a value that JSON lacks to text that its field's `to_python` reads."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def write_table(
    archive: ZipFile, model: str, columns: list[str], rows: Iterable[Any]
) -> ArchivedTable:
    encode = json.JSONEncoder(default=as_text, separators=(",", ":")).encode
    digest, count = hashlib.sha256(), 0
    with archive.open(file_name(model), "w", force_zip64=True) as file:
        for row in rows:
            line = f"{encode(row)}\n".encode()
            file.write(line)
            digest.update(line)
            count += 1
    return ArchivedTable(model, columns, count, digest.hexdigest())


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    content = {
        "format": FORMAT,
        "qrelay": version("qrelay"),
        "made": timezone.now().isoformat(),
        "migrations": sorted(manifest.migrations),
        "revocations": manifest.revocations,
        "tables": [table._asdict() for table in manifest.tables],
    }
    archive.writestr(MANIFEST, json.dumps(content, indent=1))


def read_lines(archive: ZipFile, table: ArchivedTable) -> Iterator[bytes]:
    with archive.open(file_name(table.model)) as file:
        yield from file


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path.name} is damaged, or is not a qrelay backup: {error}.") from error


def verify_archive(path: Path) -> Manifest:
    with reading(path), ZipFile(path) as archive:
        content = json.loads(archive.read(MANIFEST))
        if content["format"] != FORMAT:
            raise InputError(
                f"{path.name} has format {content['format']}, and this qrelay reads format "
                f"{FORMAT}. Install qrelay {content['qrelay']} or later."
            )
        tables = [ArchivedTable(**table) for table in content["tables"]]
        for table in tables:
            digest = hashlib.sha256()
            for line in read_lines(archive, table):
                digest.update(line)
            if digest.hexdigest() != table.sha256:
                raise ValueError(f"{file_name(table.model)} does not match its checksum")
        migrations = {(app, name) for app, name in content["migrations"]}
        return Manifest(migrations, tables, content.get("revocations"))
