"""API operations that import files, and cancel, withdraw or restore an import."""

from datetime import datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from judging import models
from judging.imports import withdrawal
from judging.imports.batches import notice_stopped_commands
from judging.imports.forms import TRACK_ROLES, AdditionsForm, FilesForm
from judging.imports.staging import cancel_import, start_import
from judging.imports.uploads import fields_by_role, name_files
from qrelay.errors import InputError
from qrelay.formats.io.mapping import parse_field_mapping
from qrelay_site.api.schemas import replies
from qrelay_site.api.tokens import ORGANISER, ApiRequest

router = Router(tags=["Imports"])

Files = File[list[UploadedFile]]
NO_FILES: list[UploadedFile] = []
IMPORT = "/{int:campaign_id}/imports/{int:import_id}"


class Options(Schema):
    skip_missing: bool = False
    replace_runs: bool = False
    topic_fields: str = Field("", description="A field mapping, such as id=qid,query=text.")
    doc_fields: str = ""
    qrels_fields: str = ""
    run_fields: str = ""


class ImportedFile(Schema):
    id: int
    name: str
    role: models.Upload.Role
    summary: str
    is_counted: bool


class Import(Schema):
    id: int
    status: models.Import.Status
    author: str
    progress: str
    error: str
    files: list[ImportedFile] = Field(validation_alias="uploads")
    changes: list[str]
    notes: dict[str, list[str]]
    created_at: datetime


class RunName(Schema):
    name: str


@router.post("/{int:campaign_id}/imports", auth=ORGANISER, response=replies(Import, 202))
def upload_files(
    request: ApiRequest,
    campaign_id: int,
    options: Form[Options],
    topics: File[UploadedFile | None] = None,
    runs: Files = NO_FILES,
    documents: Files = NO_FILES,
    qrels: Files = NO_FILES,
    machine_labels: Files = NO_FILES,
    gold: Files = NO_FILES,
) -> Status:
    """Queue an import, which counts whole or not at all. Poll the import until it has ended."""
    organiser, roles = request.auth, models.Upload.Role.values
    form = choose_form(organiser.campaign, request)
    if unread := sorted(request.FILES.keys() - roles):
        raise InputError(f"{unread[0]}: this campaign takes only {', '.join(roles)}.")
    if texts := sorted(request.POST.keys() - Options.model_fields.keys()):
        raise InputError(f"{texts[0]} is text, not a file. With curl, put @ before the path.")
    for name, (fault, *_) in form.errors.items():
        raise InputError(f"{name}: {fault}" if name in form.fields else fault)
    mappings = (options.topic_fields, options.doc_fields, options.qrels_fields, options.run_fields)
    batch = start_import(
        organiser.campaign,
        form.given,
        author=organiser.name,
        fields=fields_by_role(*(parse_field_mapping(text) if text else None for text in mappings)),
        skip_missing=options.skip_missing,
        replace_runs=options.replace_runs,
    )
    organiser.audit(f"Uploaded {name_files(batch.uploads.all())}")
    return Status(202, batch)


def choose_form(campaign: models.Campaign, request: ApiRequest) -> FilesForm:
    if campaign.status != models.Campaign.Status.DRAFT:
        return AdditionsForm({}, request.FILES)
    return FilesForm({}, request.FILES, required=() if campaign.imports.exists() else TRACK_ROLES)


@router.get("/{int:campaign_id}/imports", auth=ORGANISER, response=replies(list[Import]))
def list_imports(request: ApiRequest, campaign_id: int) -> QuerySet[models.Import]:
    """List the campaign's imports, oldest first."""
    notice_stopped_commands(request.auth.campaign)
    return request.auth.campaign.imports.order_by("pk").prefetch_related("uploads")


@router.get(IMPORT, auth=ORGANISER, response=replies(Import))
def show_import(request: ApiRequest, campaign_id: int, import_id: int) -> models.Import:
    return find_import(request, import_id)


@router.post(f"{IMPORT}/cancel", auth=ORGANISER, response=replies(Import))
def cancel(request: ApiRequest, campaign_id: int, import_id: int) -> models.Import:
    """Stop an import that is waiting or running. Nothing of it counts."""
    batch = find_import(request, import_id)
    cancel_import(batch)
    request.auth.audit(f"Cancelled {batch}")
    return find_import(request, import_id)


@router.post(f"{IMPORT}/withdraw", auth=ORGANISER, response=replies(Import))
def withdraw(
    request: ApiRequest, campaign_id: int, import_id: int, file: int | None = None
) -> models.Import:
    """Withdraw an import, or only its file with this id. People's judgments stay."""
    uploads = choose_files(find_import(request, import_id), file)
    withdrawal.withdraw_files(request.auth.campaign, uploads, request.auth.name)
    return find_import(request, import_id)


@router.post(f"{IMPORT}/restore", auth=ORGANISER, response=replies(Import))
def restore(
    request: ApiRequest, campaign_id: int, import_id: int, file: int | None = None
) -> models.Import:
    """Restore a withdrawn import, or only its file with this id."""
    uploads = choose_files(find_import(request, import_id), file)
    withdrawal.restore_files(request.auth.campaign, uploads, request.auth.name)
    return find_import(request, import_id)


@router.post("/{int:campaign_id}/runs/withdraw", auth=ORGANISER, response=replies(RunName))
def withdraw_run(request: ApiRequest, campaign_id: int, run: RunName) -> RunName:
    withdrawal.withdraw_run(request.auth.campaign, run.name, request.auth.name)
    return run


@router.post("/{int:campaign_id}/runs/restore", auth=ORGANISER, response=replies(RunName))
def restore_run(request: ApiRequest, campaign_id: int, run: RunName) -> RunName:
    withdrawal.restore_run(request.auth.campaign, run.name, request.auth.name)
    return run


def find_import(request: ApiRequest, import_id: int) -> models.Import:
    notice_stopped_commands(request.auth.campaign)
    return get_object_or_404(request.auth.campaign.imports, pk=import_id)


def choose_files(batch: models.Import, file: int | None) -> QuerySet[models.Upload]:
    return batch.uploads.all() if file is None else batch.uploads.filter(pk=file)
