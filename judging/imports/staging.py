"""Stage uploaded files, change them, and confirm or cancel their import. The worker reads them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from judging.campaigns.lookup import lock_campaign
from judging.imports.batches import run_imports
from judging.imports.uploads import Fields, Files, GivenFile, include_files, store_files
from judging.models import Campaign, Import, Upload
from qrelay.errors import InputError
from qrelay.formats.io.mapping import FieldMapping

Status = Import.Status


def create_import(campaign: Campaign, author: str, via: str) -> Import:
    # Until all its files are stored, it is what a crash would leave: a failed one.
    error = "The upload did not finish. Give the files again."
    return campaign.imports.create(status=Status.FAILED, error=error, via=via, author=author)


def stage_files(batch: Import, files: Files, **options: bool) -> list[str]:
    """Add files to a staged import. Each replaces any of its name and role: return their names."""
    require_staged(batch)
    uploads = store_files(batch, files)
    with changing(batch):
        given = {(upload.role, upload.name): upload for upload in uploads}
        replaced = [old for old in batch.uploads.all() if (old.role, old.name) in given]
        for old in replaced:
            Upload.stored.filter(pk=given[old.role, old.name].pk).update(fields=old.fields)
        batch.uploads.filter(pk__in=[old.pk for old in replaced]).update(is_removed=True)
        include_files(uploads)
        Import.objects.filter(pk=batch.pk).update(**options)
    return [old.name for old in replaced]


def replace_file(old: Upload, file: GivenFile) -> None:
    require_staged(old.batch)
    uploads = store_files(old.batch, {old.role: [file]}, {old.role: old.fields})
    with changing(old.batch):
        update_file(old, is_removed=True)
        include_files(uploads)


def remove_file(upload: Upload) -> None:
    with changing(upload.batch):
        update_file(upload, is_removed=True)


def correct_files(uploads: Sequence[Upload], role: str, fields: FieldMapping) -> None:
    with changing(uploads[0].batch):
        for upload in uploads:
            update_file(upload, role=role, fields=dict(fields), preview={}, error="", summary="")


def update_file(upload: Upload, **fields: object) -> None:
    if not Upload.objects.filter(pk=upload.pk).update(**fields):
        raise InputError(f"Nothing was changed: {upload} has been removed or replaced.")


@contextmanager
def changing(batch: Import) -> Iterator[None]:
    """Change a staged import in one transaction, and have it previewed again."""
    with transaction.atomic():
        lock_campaign(batch.campaign)
        require_staged(batch)
        Import.objects.filter(pk=batch.pk).update(
            status=Status.CHECKING,
            via=Import.Via.BROWSER,
            version=F("version") + 1,
            tries=0,
            error="",
            progress="",
        )
        yield
        run_imports.request(batch.campaign_id)


def require_staged(batch: Import) -> None:
    if not Import.objects.staged().contains(batch):
        raise InputError("Nothing was changed: this import has been confirmed or cancelled.")


@transaction.atomic
def confirm_import(batch: Import, author: str, *, is_seen: bool = True) -> None:
    """Queue an import, if the preview of this version was seen and nothing has changed since."""
    lock_campaign(batch.campaign)
    require_staged(batch)
    ready = batch.unchanged().filter(status=Status.READY)
    if not (is_seen and ready.update(status=Status.WAITING, author=author, tries=0, progress="")):
        raise InputError(
            "Nothing was imported: the files or the campaign changed after the preview that you "
            "saw. Check this one."
        )
    run_imports.request(batch.campaign_id)


def start_import(
    campaign: Campaign,
    files: Files,
    *,
    author: str = "",
    fields: Fields | None = None,
    skip_missing: bool = False,
    replace_runs: bool = False,
) -> Import:
    """Queue an import with no preview.

    A draft's failed import is tried again. New files replace their role's, except that missing
    documents are added.
    """
    batch, replaced = None, [role for role, given in files.items() if given]
    if campaign.status == Campaign.Status.DRAFT:
        if campaign.imports.filter(status=Status.WAITING).exists():
            raise InputError("The first import is still under way. Try again when it ends.")
        batch = campaign.imports.staged().filter(via=Import.Via.API).order_by("pk").last()
    batch = batch or create_import(campaign, author, Import.Via.API)
    if batch.status == Status.MISSING_DOCUMENTS:
        replaced = [role for role in replaced if role != Upload.Role.DOCUMENTS]
    uploads = store_files(batch, files)
    with transaction.atomic():
        options = {"skips_missing_documents": skip_missing, "replaces_runs": replace_runs}
        if not batch.unchanged().update(
            status=Status.WAITING, error="", progress="", tries=0, **options
        ):
            raise InputError("Another request has just changed this import. Try again.")
        batch.uploads.filter(role__in=replaced).update(is_removed=True)
        include_files(uploads)
        for role, mapping in (fields or {}).items():
            if mapping:
                batch.uploads.filter(role=role).update(fields=dict(mapping))
        run_imports.request(campaign.pk)
    batch.refresh_from_db()
    return batch


@transaction.atomic
def cancel_import(batch: Import, *, keeps_files: bool = False) -> None:
    """Stop an import that does not count yet. With `keeps_files`, a browser's is staged again."""
    lock_campaign(batch.campaign)
    batch.refresh_from_db()
    if batch.status != Status.WAITING and not Import.objects.staged().contains(batch):
        is_done = batch.status == Status.DONE
        raise InputError(
            f"Nothing was cancelled: {batch} has ended{'. Withdraw it instead' if is_done else ''}."
        )
    status = (
        Status.CHECKING if keeps_files and batch.via == Import.Via.BROWSER else Status.CANCELLED
    )
    fields = {"status": status, "version": F("version") + 1, "tries": 0}
    Import.objects.filter(pk=batch.pk).update(progress="", error="", **fields)
    run_imports.request(batch.campaign_id)
