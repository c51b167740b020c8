from collections.abc import Iterator

import click
from django.db.models import QuerySet

from judging.campaigns.lookup import find_campaign
from judging.imports import withdrawal
from judging.imports.batches import notice_stopped_commands
from judging.imports.immediate import AUTHOR, tidy_now
from judging.imports.staging import cancel_import
from judging.imports.uploads import name_files
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Import, Upload
from qrelay.errors import InputError
from qrelay_site.operations.startup import migrate_database

number_argument = click.argument("number", type=click.IntRange(1, 2**62), required=False)
file_option = click.option(
    "--file", "files", multiple=True, metavar="NAME", help="Only the file of this name or role."
)
run_option = click.option("--run", metavar="NAME", help="One run, in place of an import's NUMBER.")


@click.group()
def imports() -> None:
    """List a campaign's imports, and withdraw, restore or cancel one."""


@imports.command("list")
@click.argument("name")
def list_imports(name: str) -> None:
    """Say what each import into the campaign NAME was."""
    campaign = open_campaign(name)
    for batch in campaign.imports.order_by("pk").prefetch_related("uploads"):
        click.echo("\n  ".join(describe_import(batch)))
    if runs := sorted({run.name for run in withdrawal.restorable_runs(campaign)}):
        click.echo(f"Withdrawn runs: {', '.join(runs)}")


@imports.command()
@click.argument("name")
@number_argument
@file_option
@run_option
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def withdraw(
    name: str, number: int | None, files: tuple[str, ...], run: str | None, yes: bool
) -> None:
    """Stop counting import NUMBER of the campaign NAME, some of its files, or one run."""
    require_one_subject(number, files, run)
    campaign = open_campaign(name)
    if run:
        ask(withdrawal.describe_run_withdrawal(campaign, run), is_confirmed=yes)
        withdrawal.withdraw_run(campaign, run, AUTHOR)
        finish(campaign, f"Withdrew run {run}.")
        return
    uploads = choose_files(find_import(campaign, number), files)
    counted = list(uploads.filter(is_counted=True))
    ask(withdrawal.describe_withdrawal(campaign, counted), is_confirmed=yes)
    finish(
        campaign, f"Withdrew {name_files(withdrawal.withdraw_files(campaign, uploads, AUTHOR))}."
    )


@imports.command()
@click.argument("name")
@number_argument
@file_option
@run_option
def restore(name: str, number: int | None, files: tuple[str, ...], run: str | None) -> None:
    """Count again what was withdrawn from the campaign NAME."""
    require_one_subject(number, files, run)
    campaign = open_campaign(name)
    if run:
        withdrawal.restore_run(campaign, run, AUTHOR)
        finish(campaign, f"Restored run {run}.")
        return
    uploads = choose_files(find_import(campaign, number), files)
    finish(campaign, f"Restored {name_files(withdrawal.restore_files(campaign, uploads, AUTHOR))}.")


@imports.command()
@click.argument("name")
@click.argument("number", type=click.IntRange(1, 2**62))
def cancel(name: str, number: int) -> None:
    """Stop import NUMBER of the campaign NAME, which is staged, waiting or running."""
    campaign = open_campaign(name)
    cancel_import(batch := find_import(campaign, number))
    campaign.audit_entries.create(who=AUTHOR, what=f"Cancelled {batch}")
    click.echo(f"Cancelled {batch}. Nothing was imported.")


def open_campaign(name: str) -> Campaign:
    migrate_database()
    notice_stopped_commands(campaign := find_campaign(name))
    return campaign


def describe_import(batch: Import) -> Iterator[str]:
    author = f", {batch.author}" if batch.author else ""
    yield f"Import {batch.pk}: {batch.status}, {batch.created_at:%Y-%m-%d %H:%M %Z}{author}"
    for upload in batch.uploads.all():
        summary = f", {upload.summary}" if upload.summary else ""
        state = f" [withdrawn by {upload.withdrawn_by}]" if upload.withdrawn_at else ""
        yield f"{upload}: {upload.role}{summary}{state}"
    if batch.error:
        yield batch.error


def require_one_subject(number: int | None, files: tuple[str, ...], run: str | None) -> None:
    if bool(number) == bool(run) or (run and files):
        raise click.UsageError("Give an import's NUMBER, from `qrelay imports list`, or --run.")


def find_import(campaign: Campaign, number: int | None) -> Import:
    if batch := campaign.imports.filter(pk=number or 0).first():
        return batch
    raise InputError(f"{campaign} has no import {number}. See `qrelay imports list`.")


def choose_files(batch: Import, names: tuple[str, ...]) -> QuerySet[Upload]:
    """Select the import's files with these names or roles, or all if none is given."""
    uploads, chosen = batch.uploads.all(), []
    for name in names:
        if not (found := uploads.filter(name=name) or uploads.filter(role=name)):
            raise InputError(f"There is no {name} in {batch}, which has {name_files(uploads)}.")
        chosen += [upload.pk for upload in found]
    return uploads.filter(pk__in=chosen) if names else uploads


def ask(consequences: list[str], *, is_confirmed: bool) -> None:
    click.echo("\n".join(consequences))
    if not is_confirmed:
        click.confirm("Withdraw?", abort=True)


def finish(campaign: Campaign, message: str) -> None:
    click.echo(message)
    tidy_now(campaign)
    run_due_jobs(queue="picks")
