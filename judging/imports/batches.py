"""Run imports, in the worker or in a command. One job per campaign keeps them one at a time."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from django.db import InterfaceError, OperationalError
from django.db.models import Exists, F, Q
from django.utils import timezone

from judging.database.bulk import update_rows
from judging.documents.late_media import settle_late_media
from judging.imports.cleanup import delete_leftovers, delete_spent_files
from judging.imports.corpus import is_lasting
from judging.imports.counting import commit_import, refresh_topics
from judging.imports.documents import MissingDocumentsError
from judging.imports.pipeline import process_files
from judging.imports.previews import blame_files, preview_files
from judging.imports.progress import ImportChangedError, update_import
from judging.imports.uploads import StagedFile, files_on_disk
from judging.jobs.background import background
from judging.models import Campaign, Import, Upload
from qrelay.errors import InputError

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 4
BUSY = Q(status__in=(Import.Status.CHECKING, Import.Status.WAITING))
COMMAND_STOPPED = "Its command was stopped before it could finish."


@background("run_imports", queue="imports")
def run_imports(campaign_id: int) -> None:
    imports = Import.objects.filter(campaign_id=campaign_id)
    fail_stopped_commands(campaign_id)
    tidy_imports(campaign_id)
    while batch := imports.filter(BUSY).exclude(via=Import.Via.COMMAND).order_by("pk").first():
        try:
            run_import(batch)
        finally:
            tidy_imports(campaign_id)


def fail_stopped_commands(campaign_id: int) -> None:
    """Mark the imports of commands as failed. The caller holds the job, so none is running."""
    stopped = Import.objects.filter(BUSY, campaign_id=campaign_id, via=Import.Via.COMMAND)
    stopped.update(status=Import.Status.FAILED, error=COMMAND_STOPPED)


def notice_stopped_commands(campaign: Campaign) -> None:
    """Mark as failed the import of a command that was killed, without waiting for a worker."""
    held = run_imports.job(campaign.pk).filter(holder__isnull=False, held_until__gt=timezone.now())
    stopped = campaign.imports.filter(BUSY, ~Exists(held), via=Import.Via.COMMAND)
    if stopped.exists():
        stopped.update(status=Import.Status.FAILED, error=COMMAND_STOPPED)


def tidy_imports(campaign_id: int) -> None:
    """Do what earlier imports and withdrawals have left to do. The caller holds the job."""
    imports = Import.objects.filter(campaign_id=campaign_id)
    for batch in imports.filter(has_leftovers=True):
        # A stalled worker that wakes now must not make the import count without these rows.
        if imports.filter(pk=batch.pk, has_leftovers=True).update(version=F("version") + 1):
            delete_leftovers(batch)
    for batch in imports.filter(needs_refresh=True):
        # Whoever changed it has asked for this job again.
        with suppress(ImportChangedError):
            refresh_topics(batch)
        settle_late_media(campaign_id)
        batch.unchanged().update(needs_refresh=False)
    for campaign in Campaign.objects.filter(pk=campaign_id):
        delete_spent_files(campaign)


def run_import(batch: Import) -> None:
    """Preview or make an import. Any error fails it, except the database's: the worker retries."""
    try:
        try:
            count_attempt(batch)
            with files_on_disk(batch.uploads.all()) as files:
                run_on_files(batch, files)
        except InputError as error:
            is_missing = isinstance(error, MissingDocumentsError)
            status = Import.Status.MISSING_DOCUMENTS if is_missing else Import.Status.FAILED
            update_import(batch, status=status, error=str(error), notes=batch.notes, changes=[])
        except ImportChangedError:
            raise
        except Exception as error:
            is_retried = batch.via != Import.Via.COMMAND and batch.tries < MOST_ATTEMPTS
            if is_retried and isinstance(error, OperationalError | InterfaceError):
                raise
            logger.exception("%s failed", batch)
            reason = f"It stopped with an unexpected error. {type(error).__name__}: {error}"
            update_import(batch, status=Import.Status.FAILED, error=reason, changes=[])
    except ImportChangedError:
        logger.info("%s was cancelled or changed", batch)


def count_attempt(batch: Import) -> None:
    """Count an attempt, and give up after too many, since each may have killed its worker."""
    if batch.tries >= MOST_ATTEMPTS:
        raise InputError(
            f"The import stopped {MOST_ATTEMPTS} times before it could finish. "
            "Check the worker's log, memory and disk, then try again."
        )
    update_import(batch, tries=batch.tries + 1, has_leftovers=not batch.is_preview)


def run_on_files(batch: Import, files: Sequence[StagedFile]) -> None:
    uploads = [file.upload for file in files]
    for upload in uploads:
        upload.summary = upload.error = ""
    if batch.is_preview:
        preview_files(batch, files)
    try:
        pending = process_files(batch, files)
    except InputError as error:
        blame_files(batch, files, error)
        update_rows(Upload, ["summary", "error"], uploads)
        raise
    for upload in uploads:
        if upload.local_path and not is_lasting(Path(upload.local_path)):
            upload.local_path = ""
    update_rows(Upload, ["summary", "error", "local_path"], uploads)
    if batch.is_preview:
        update_import(batch, status=Import.Status.READY, changes=batch.changes, notes=batch.notes)
    else:
        commit_import(batch, pending)
