"""Queue an import for the worker, and run it so that it counts whole or not at all."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from judging.imports.additions import import_additions
from judging.imports.documents import MissingDocumentsError
from judging.imports.track import clear_track, import_track
from judging.imports.uploads import GivenFile, discard_uploads, files_on_disk, store_upload
from judging.jobs.background import background
from judging.models import Campaign, Import, Upload
from judging.selection.plans import prepare_topics
from qrelay.errors import InputError

Files = Mapping[str, Sequence[GivenFile]]

MOST_ATTEMPTS = 4


def start_import(campaign: Campaign, files: Files, *, skip_missing: bool = False) -> Import:
    """Store the files, keyed by `Upload.Role`, and queue their import."""
    batch = create_import(campaign, files, skip_missing)
    enqueue(batch)
    return batch


def retry_import(batch: Import, files: Files, *, skip_missing: bool = False) -> None:
    """Queue a failed import again. New files replace their role's; missing documents are added."""
    replaced = [role for role, given in files.items() if given]
    if batch.status == Import.Status.MISSING_DOCUMENTS:
        replaced = [role for role in replaced if role != Upload.Role.DOCUMENTS]
    discard_uploads(batch, replaced)
    store_files(batch, files)
    batch.skips_missing_documents = skip_missing
    enqueue(batch)


def import_now(campaign: Campaign, files: Files, *, skip_missing: bool = False) -> Import:
    """Import in this process, which may be the only one that can see the files."""
    batch = create_import(campaign, files, skip_missing)
    with transaction.atomic():
        enqueue(batch)
        holder = run_imports.claim(campaign.pk)
    if holder is None:
        batch.delete()
        raise InputError(f"Another import into {campaign} is under way. Try again when it ends.")
    run_imports.run_as(holder, campaign.pk)
    batch.refresh_from_db()
    return batch


def create_import(campaign: Campaign, files: Files, skip_missing: bool) -> Import:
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
            count_attempt(batch)
            import_batch(batch)
        except InputError as error:
            fail_import(batch, error)


def count_attempt(batch: Import) -> None:
    """Count an attempt, and give up on a draft after too many.

    Additions are validated before they are written, so they are retried until they finish.
    """
    if batch.tries >= MOST_ATTEMPTS and batch.campaign.status == Campaign.Status.DRAFT:
        raise InputError(
            f"The import stopped {MOST_ATTEMPTS} times before it could finish. "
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


def fail_import(batch: Import, error: InputError) -> None:
    """Mark the import as failed, and discard what it stored."""
    if batch.campaign.status == Campaign.Status.DRAFT:
        clear_track(batch.campaign)
    else:
        # Only a draft's files are tried again.
        discard_uploads(batch)
    is_missing = isinstance(error, MissingDocumentsError)
    batch.status = Import.Status.MISSING_DOCUMENTS if is_missing else Import.Status.FAILED
    batch.error = str(error)
    batch.save(update_fields=["status", "error", "notes"])
