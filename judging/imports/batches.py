"""Handing files to the worker, and the job that imports them whole or not at all."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from judging.imports.additions import import_additions
from judging.imports.documents import MissingDocumentsError
from judging.imports.track import clear_track, import_track
from judging.imports.uploads import GivenFile, discard_uploads, files_on_disk, store_upload
from judging.jobs.background import background
from judging.models import Campaign, Import, Upload
from judging.selection.queues import prepare_topics
from qrelay.errors import InputError

Files = Mapping[str, Sequence[GivenFile]]

MOST_TRIES = 4


def start_import(campaign: Campaign, files: Files, *, skip_missing: bool = False) -> Import:
    """Leave the files, keyed by `Upload.Role`, for the worker."""
    batch = receive(campaign, files, skip_missing)
    enqueue(batch)
    return batch


def retry_import(batch: Import, files: Files, *, skip_missing: bool = False) -> None:
    """New files take the place of their role's; documents that were missing join the others."""
    replaced = [role for role, given in files.items() if given]
    if batch.status == Import.Status.MISSING_DOCUMENTS:
        replaced = [role for role in replaced if role != Upload.Role.DOCUMENTS]
    discard_uploads(batch, replaced)
    store_files(batch, files)
    batch.skips_missing_documents = skip_missing
    enqueue(batch)


def import_now(campaign: Campaign, files: Files, *, skip_missing: bool = False) -> Import:
    """Import in this process, which may be the only one that can see the files."""
    batch = receive(campaign, files, skip_missing)
    with transaction.atomic():
        enqueue(batch)
        holder = run_imports.claim(campaign.pk)
    if holder is None:
        batch.delete()
        raise InputError(f"Another import into {campaign} is under way. Try again when it ends.")
    run_imports.run_as(holder, campaign.pk)
    batch.refresh_from_db()
    return batch


def receive(campaign: Campaign, files: Files, skip_missing: bool) -> Import:
    # Until all its files are stored, the batch is what a crash would leave: a failed one.
    batch = campaign.imports.create(
        status=Import.Status.FAILED,
        error="The upload did not finish. Give the files again.",
        skips_missing_documents=skip_missing,
    )
    store_files(batch, files)
    return batch


def store_files(batch: Import, files: Files) -> None:
    for role, given in files.items():
        for file in given:
            store_upload(batch, role, file)


@transaction.atomic
def enqueue(batch: Import) -> None:
    batch.status, batch.error, batch.progress, batch.tries = Import.Status.WAITING, "", "", 0
    batch.save()
    run_imports.request(batch.campaign_id)


@background("run_imports", queue="imports")
def run_imports(campaign_id: int) -> None:
    waiting = Import.objects.filter(campaign_id=campaign_id, status=Import.Status.WAITING)
    for batch in waiting.order_by("pk"):
        try:
            count_try(batch)
            import_batch(batch)
        except InputError as error:
            refuse(batch, error)


def count_try(batch: Import) -> None:
    """Additions are written only once they are known to be sound, so they are seen through."""
    if batch.tries >= MOST_TRIES and batch.campaign.status == Campaign.Status.DRAFT:
        raise InputError(
            f"The import stopped {MOST_TRIES} times before it could finish. "
            "Check the worker's log, memory and disk, then try again."
        )
    batch.tries += 1
    batch.save(update_fields=["tries"])


def import_batch(batch: Import) -> None:
    campaign = batch.campaign
    batch.notes, batch.omissions = {}, []
    is_first = campaign.status == Campaign.Status.DRAFT
    with files_on_disk(batch) as paths:
        runs = import_track(batch, paths) if is_first else import_additions(batch, paths)
    with transaction.atomic():
        campaign.runs.bulk_create(runs)
        if is_first:
            campaign.status = Campaign.Status.OPEN
            campaign.save(update_fields=["status", "kind", "strategy"])
        batch.status = Import.Status.DONE
        batch.save(update_fields=["status", "notes", "omissions"])
        campaign.strategy_states.all().delete()
        prepare_topics.request(campaign.pk)
    discard_uploads(batch)


def refuse(batch: Import, error: InputError) -> None:
    if batch.campaign.status == Campaign.Status.DRAFT:
        clear_track(batch.campaign)
    else:
        # Only a draft's files are tried again.
        discard_uploads(batch)
    is_missing = isinstance(error, MissingDocumentsError)
    batch.status = Import.Status.MISSING_DOCUMENTS if is_missing else Import.Status.FAILED
    batch.error = str(error)
    batch.save(update_fields=["status", "error", "notes"])
