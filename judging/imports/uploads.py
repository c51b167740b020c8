"""Pass uploaded files to whichever worker imports them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile

from judging.database.bulk import BATCH_BYTES, delete_in_batches, short_write
from judging.models import Import, Upload, UploadChunk
from qrelay.errors import InputError

GivenFile = UploadedFile | Path


def store_upload(batch: Import, role: str, file: GivenFile) -> None:
    if isinstance(file, Path):
        batch.uploads.create(role=role, name=file.name, local_path=str(file.absolute()))
        return
    upload = batch.uploads.create(role=role, name=str(file))
    file.seek(0)
    while content := file.read(BATCH_BYTES):
        with short_write():
            upload.chunks.create(content=content)


def discard_uploads(batch: Import, roles: list[str] = Upload.Role.values) -> None:
    uploads = batch.uploads.filter(role__in=roles)
    delete_in_batches(UploadChunk.objects.filter(upload__in=uploads), per_batch=1)
    uploads.delete()


@contextmanager
def files_on_disk(batch: Import) -> Iterator[defaultdict[str, list[Path]]]:
    """Provide the import's files on disk, by role, under their original names."""
    with TemporaryDirectory(prefix="qrelay-") as scratch:
        paths: defaultdict[str, list[Path]] = defaultdict(list)
        for upload in batch.uploads.order_by("pk"):
            paths[upload.role].append(fetch(upload, Path(scratch, str(upload.pk))))
        yield paths


def fetch(upload: Upload, folder: Path) -> Path:
    if upload.local_path:
        if not Path(upload.local_path).exists():
            raise InputError(f"{upload.name}: the worker cannot find this file. Give it again.")
        return Path(upload.local_path)
    folder.mkdir()
    path = folder / Path(upload.name).name
    with path.open("wb") as file:
        for key in upload.chunks.order_by("pk").values_list("pk", flat=True):
            file.write(UploadChunk.objects.get(pk=key).content)
    return path
