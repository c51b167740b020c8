"""Submit an organiser's files, from the Files page or the API."""

from judging.imports.batches import retry_import, start_import
from judging.imports.forms import AdditionsForm, FilesForm, TrackFilesForm
from judging.models import Campaign, Import, Member
from qrelay.errors import InputError
from qrelay.wording import name_some


def files_form(campaign: Campaign) -> type[FilesForm]:
    if campaign.status != Campaign.Status.DRAFT:
        return AdditionsForm
    return FilesForm if campaign.imports.exists() else TrackFilesForm


def submit_import(organiser: Member, form: FilesForm) -> Import:
    """Start an import from a valid form. In a draft, retry the failed import with these files."""
    campaign = organiser.campaign
    skip_missing = form.cleaned_data.get("skip_missing", False)
    batch = campaign.imports.order_by("pk").last()
    if batch is None or campaign.status != Campaign.Status.DRAFT:
        batch = start_import(campaign, form.given, skip_missing=skip_missing)
    elif batch.status == Import.Status.WAITING:
        raise InputError("The first import is still under way. Try again when it ends.")
    else:
        retry_import(batch, form.given, skip_missing=skip_missing)
    names = [file.name or "" for given in form.given.values() for file in given]
    organiser.audit(f"Uploaded {name_some(names) if names else 'the same files again'}")
    return batch
