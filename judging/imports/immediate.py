"""Import in the calling process, which may be the only one that can see the files."""

from collections.abc import Iterator
from contextlib import contextmanager

from judging.imports.batches import (
    fail_stopped_commands,
    run_import,
    run_imports,
    tidy_imports,
)
from judging.imports.cleanup import erase_campaign
from judging.imports.uploads import Fields, Files, include_files, store_files
from judging.models import Campaign, Import
from qrelay.errors import InputError

AUTHOR = "Command line"


def import_now(
    campaign: Campaign,
    files: Files,
    *,
    fields: Fields | None = None,
    skip_missing: bool = False,
    replace_runs: bool = False,
    is_preview: bool = False,
) -> Import:
    """Make or only preview an import. If this process is stopped, no worker finishes it."""
    with holding_imports(campaign):
        # A copy, so that a failed import leaves the caller's as it was.
        batch = Import.objects.create(
            campaign=Campaign.objects.get(pk=campaign.pk),
            status=Import.Status.CHECKING if is_preview else Import.Status.WAITING,
            via=Import.Via.COMMAND,
            author=AUTHOR,
            skips_missing_documents=skip_missing,
            replaces_runs=replace_runs,
        )
        include_files(store_files(batch, files, fields))
        run_import(batch)
        tidy_imports(campaign.pk)
        # The previews that this import has made stale.
        if campaign.imports.filter(status=Import.Status.CHECKING).exists():
            run_imports.request(campaign.pk)
    batch.refresh_from_db()
    return batch


def erase_stopped_draft(name: str) -> None:
    """Erase the draft of this name that a killed `qrelay create` has left, if there is one."""
    draft = Campaign.objects.live().filter(name=name, status=Campaign.Status.DRAFT)
    for campaign in draft.filter(imports__via=Import.Via.COMMAND).distinct():
        with holding_imports(campaign):
            imports = campaign.imports
            if not (imports.finished() | imports.exclude(via=Import.Via.COMMAND)).exists():
                erase_campaign(campaign)


def tidy_now(campaign: Campaign) -> None:
    """Bring pools and plans up to date after a withdrawal, as no worker may be running."""
    with run_imports.holding(campaign.pk) as is_held:
        if is_held:
            tidy_imports(campaign.pk)


@contextmanager
def holding_imports(campaign: Campaign) -> Iterator[None]:
    """Keep workers and other commands from importing into the campaign."""
    with run_imports.holding(campaign.pk) as is_held:
        if not is_held:
            raise InputError(
                f"Another import into {campaign} is under way. Try again when it ends, "
                "or cancel it with `qrelay imports cancel`."
            )
        fail_stopped_commands(campaign.pk)
        tidy_imports(campaign.pk)
        try:
            yield
        except BaseException:
            fail_stopped_commands(campaign.pk)
            raise
