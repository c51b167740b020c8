"""Store an import's files, and pass them to whichever worker reads them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile

from judging.database.bulk import BATCH_BYTES, short_write
from judging.models import Import, Upload, UploadChunk
from qrelay.formats.io.mapping import FieldMapping
from qrelay.wording import name_some

GivenFile = UploadedFile | Path
# Both by `Upload.Role`.
Files = Mapping[str, Sequence[GivenFile]]
Fields = Mapping[str, FieldMapping | None]


class StagedFile(NamedTuple):
    """A file of an import, on this machine's disk."""

    upload: Upload
    path: Path

    @property
    def fields(self) -> FieldMapping | None:
        return self.upload.fields or None


def store_files(batch: Import, files: Files, fields: Fields | None = None) -> list[Upload]:
    """Store files for an import. They are no part of it until `include_files`."""
    return [
        store_file(batch, role, file, (fields or {}).get(role))
        for role, given in files.items()
        for file in given
    ]


def store_file(batch: Import, role: str, file: GivenFile, fields: FieldMapping | None) -> Upload:
    upload = Upload(batch=batch, role=role, fields=dict(fields or {}), is_removed=True)
    if isinstance(file, Path):
        upload.name, upload.local_path = file.absolute().name, str(file.absolute())
        upload.save()
        return upload
    upload.name = str(file)
    upload.save()
    file.seek(0)
    while content := file.read(BATCH_BYTES):
        with short_write():
            upload.chunks.create(content=content)
    return upload


def include_files(uploads: Iterable[Upload]) -> None:
    Upload.stored.filter(pk__in=[upload.pk for upload in uploads]).update(is_removed=False)


@contextmanager
def files_on_disk(uploads: Iterable[Upload]) -> Iterator[list[StagedFile]]:
    """Provide the files on disk, under their original names."""
    with TemporaryDirectory(prefix="qrelay-") as scratch:
        yield [StagedFile(each, fetch(each, Path(scratch, str(each.pk)))) for each in uploads]


def fetch(upload: Upload, folder: Path) -> Path:
    if upload.local_path:
        return Path(upload.local_path)
    folder.mkdir()
    path = folder / Path(upload.name).name
    with path.open("wb") as file:
        for key in upload.chunks.order_by("pk").values_list("pk", flat=True):
            file.write(UploadChunk.objects.get(pk=key).content)
    return path


def name_files(uploads: Iterable[Upload]) -> str:
    return name_some([upload.name for upload in uploads])


def select_role(files: Iterable[StagedFile], role: str) -> list[StagedFile]:
    return [file for file in files if file.upload.role == role]


def group_by_fields(files: Iterable[StagedFile]) -> list[list[StagedFile]]:
    """Group the files that have the same field mapping, and so can be read together."""
    groups: dict[frozenset[tuple[str, str]], list[StagedFile]] = {}
    for file in files:
        groups.setdefault(frozenset(file.upload.fields.items()), []).append(file)
    return list(groups.values())


def fields_by_role(
    topics: FieldMapping | None,
    documents: FieldMapping | None,
    qrels: FieldMapping | None,
    runs: FieldMapping | None,
) -> Fields:
    """Say which files each mapping is for. That of qrels is for every file of grades."""
    role = Upload.Role
    grades: Fields = dict.fromkeys((role.QRELS, role.GOLD, role.MACHINE_LABELS), qrels)
    return {role.TOPICS: topics, role.DOCUMENTS: documents, role.RUNS: runs, **grades}
