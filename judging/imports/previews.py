"""Show how each staged file is read, and find the files that an error is about."""

from collections.abc import Sequence
from dataclasses import asdict

from judging.imports.progress import with_progress
from judging.imports.runs import read_run_files
from judging.imports.uploads import StagedFile, select_role
from judging.models import Import, Upload
from qrelay.errors import InputError
from qrelay.formats.inspection import preview_file
from qrelay.formats.io.mapping import FieldMapping

READ_AS: dict[str, str] = {
    Upload.Role.TOPICS: "topics",
    Upload.Role.RUNS: "run",
    Upload.Role.DOCUMENTS: "docs",
    Upload.Role.QRELS: "qrels",
    Upload.Role.GOLD: "qrels",
    Upload.Role.MACHINE_LABELS: "qrels",
}


def preview_files(batch: Import, files: Sequence[StagedFile]) -> None:
    """Store the preview of each file that has none."""
    # A pipe can be read only once.
    unseen = [file for file in files if not (file.upload.preview or file.path.is_fifo())]
    for file in with_progress(batch, "Looking at the files", unseen, len(unseen)):
        store_preview(batch, file, file.fields)


def store_preview(batch: Import, file: StagedFile, fields: FieldMapping | None) -> None:
    upload = file.upload
    upload.preview = asdict(preview_file(file.path, READ_AS[upload.role], fields))
    # Not if it has been given another role or mapping meanwhile.
    Upload.objects.filter(pk=upload.pk, batch__in=batch.unchanged()).update(preview=upload.preview)


def correct_id_field(batch: Import, file: StagedFile, id_field: str) -> None:
    """Preview documents again if the runs' ids chose another field than its name would."""
    if file.upload.preview.get("mapping", {}).get("id", id_field) != id_field:
        store_preview(batch, file, {**file.upload.fields, "id": id_field})


def blame_files(batch: Import, files: Sequence[StagedFile], error: InputError) -> None:
    """Give an error to the files that it names. A preview also finds every other bad run."""
    for upload, _ in files:
        if str(error).startswith(tuple(f"{upload.name}{after}" for after in ":, /")):
            upload.error = str(error)
        elif batch.is_preview:
            upload.error = upload.preview.get("error", "")
    runs = select_role(files, Upload.Role.RUNS)
    if batch.is_preview and any(file.upload.error for file in runs):
        for file in with_progress(batch, "Checking the other runs", runs, len(runs)):
            try:
                for _ in read_run_files([file]):
                    pass
            except InputError as own:
                file.upload.error = str(own)
