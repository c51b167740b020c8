"""The file options and the import step that `create` and `add` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from judging.imports.batches import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Import, Upload
from qrelay.errors import InputError
from qrelay_site.cli.options import EXISTING_PATH

UploadRole = Upload.Role

FILE_OPTIONS = {
    "--runs": (UploadRole.RUNS, "Run files, folders or archives."),
    "--docs": (UploadRole.DOCUMENTS, "Document files or folders."),
    "--qrels": (UploadRole.QRELS, "Existing judgments, which are not asked for again."),
    "--machine-labels": (UploadRole.MACHINE_LABELS, "A model's grades or scores, as evidence."),
    "--gold": (UploadRole.GOLD, "Qrels to mix in unseen, to check assessors."),
}


def file_options(*, required: bool) -> Callable[[Any], Any]:
    """Add an option for each role of file. The command gets them all as `files`."""

    def gather(context: click.Context, option: click.Parameter, paths: tuple[Path]) -> None:
        role, _ = FILE_OPTIONS[option.opts[0]]
        context.params.setdefault("files", {})[role] = list(paths)

    def decorate(command: Any) -> Any:
        for flag, (role, summary) in reversed(FILE_OPTIONS.items()):
            command = click.option(
                flag,
                type=EXISTING_PATH,
                multiple=True,
                required=required and role in (UploadRole.RUNS, UploadRole.DOCUMENTS),
                callback=gather,
                expose_value=False,
                help=summary,
            )(command)
        return command

    return decorate


def import_files(
    campaign: Campaign, files: dict[str, list[Path]], *, skip_missing: bool = False
) -> None:
    batch = import_now(campaign, files, skip_missing=skip_missing)
    if batch.status == Import.Status.MISSING_DOCUMENTS:
        raise InputError(f"{batch.error} To leave them out, add --skip-missing-docs.")
    if batch.status != Import.Status.DONE:
        raise InputError(batch.error or "The import failed, for the reason logged above.")
    for subject, notes in sorted(batch.notes.items()):
        click.echo("\n  ".join([subject, *notes]))
    # So that the desk has picks even before a worker starts.
    run_due_jobs(queue="picks")
