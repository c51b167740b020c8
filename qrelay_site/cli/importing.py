"""The options and the import step that `create` and `add` share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import click

from judging.imports.forms import TRACK_ROLES
from judging.imports.immediate import import_now
from judging.imports.uploads import Fields, fields_by_role
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Import, Upload
from qrelay.errors import InputError
from qrelay.formats.inspection import FilePreview
from qrelay_site.cli.dataset_imports import datasets_as_files
from qrelay_site.cli.options import (
    doc_fields_option,
    qrels_fields_option,
    run_fields_option,
    topic_fields_option,
)
from qrelay_site.cli.previews import format_preview
from qrelay_site.cli.sources import SOURCE, Source

UploadRole = Upload.Role

FILE_OPTIONS = {
    "--topics": (UploadRole.TOPICS, "The topics file, or irds:NAME."),
    "--runs": (UploadRole.RUNS, "Run files, folders or archives."),
    "--docs": (UploadRole.DOCUMENTS, "Document files or folders, or irds:NAME."),
    "--qrels": (UploadRole.QRELS, "Existing judgments, which are not asked for again."),
    "--machine-labels": (UploadRole.MACHINE_LABELS, "A model's grades or scores, as evidence."),
    "--gold": (UploadRole.GOLD, "Qrels to mix in unseen, to check assessors."),
}
FIELD_PARAMETERS = ("topic_fields", "doc_fields", "qrels_fields", "run_fields")


class ImportOptions(NamedTuple):
    files: dict[str, list[Source]]
    fields: Fields
    skips_missing: bool
    is_dry_run: bool


def import_options(*, required: bool) -> Callable[[Any], Any]:
    """Add the options for files and for how they are read. The command gets them as `given`."""
    options = [
        click.option(
            flag,
            role.value,
            type=SOURCE,
            # `create --topics FILE NAME` must not take the name for a second file.
            multiple=role != UploadRole.TOPICS,
            required=required and role in TRACK_ROLES,
            help=summary,
        )
        for flag, (role, summary) in FILE_OPTIONS.items()
    ]
    options += [
        topic_fields_option,
        doc_fields_option,
        qrels_fields_option,
        run_fields_option,
        click.option(
            "--skip-missing-docs", is_flag=True, help="Leave out pooled documents with no text."
        ),
        click.option(
            "--dry-run", is_flag=True, help="Show how the files are read, and import nothing."
        ),
    ]

    def decorate(command: Any) -> Any:
        @wraps(command)
        def gather(
            *, topics: Source | None, skip_missing_docs: bool, dry_run: bool, **rest: Any
        ) -> Any:
            rest[UploadRole.TOPICS] = [topics] if topics else []
            files = {role: list(rest.pop(role)) for role in UploadRole.values}
            fields = fields_by_role(*map(rest.pop, FIELD_PARAMETERS))
            return command(given=ImportOptions(files, fields, skip_missing_docs, dry_run), **rest)

        decorated: Any = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def import_files(campaign: Campaign, given: ImportOptions, *, replace_runs: bool = False) -> Import:
    """Import the files, or only preview them, and print what that changes."""
    with datasets_as_files(campaign, given.files, given.fields) as (files, fields):
        batch = import_now(
            campaign,
            files,
            fields=fields,
            skip_missing=given.skips_missing,
            replace_runs=replace_runs,
            is_preview=given.is_dry_run,
        )
    if given.is_dry_run:
        for upload in batch.uploads.all():
            echo_preview(upload)
        batch.delete()
    if batch.status == Import.Status.MISSING_DOCUMENTS:
        advice = f"{batch.error} To leave them out, add --skip-missing-docs."
        raise InputError("\n  ".join([advice, *batch.notes.get("Documents", ())]))
    if batch.status not in (Import.Status.DONE, Import.Status.READY):
        raise InputError(batch.error or "The import was cancelled. Nothing of it counts.")
    for subject, notes in [*sorted(batch.notes.items()), ("Changes", batch.changes)]:
        click.echo("\n  ".join([subject, *notes]))
    if given.is_dry_run:
        click.echo("This was a dry run. Nothing was imported.")
    else:
        # So that the desk has picks even before a worker starts.
        run_due_jobs(queue="picks")
    return batch


def echo_preview(upload: Upload) -> None:
    if upload.preview:
        first, *rest = format_preview(FilePreview(**upload.preview))
        click.echo("\n".join([f"{upload.get_role_display()} from {first}", *rest]))
    if upload.error:
        click.echo(f"  Error: {upload.error}")
