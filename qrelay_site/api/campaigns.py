"""API operations that create campaigns and import files."""

from datetime import datetime
from typing import Literal

from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from judging import models
from judging.accounts.owners import add_creator
from judging.campaigns.creation import create_campaign
from judging.campaigns.forms import USUAL_MEASURES
from judging.imports.submission import files_form, submit_import
from judging.kinds import KINDS
from judging.kinds.measures import name_measure
from qrelay.errors import InputError
from qrelay.strategies import STRATEGIES
from qrelay_site.api.schemas import replies
from qrelay_site.api.tokens import ANYONE, MEMBER, ORGANISER, OWNER, ApiRequest, members_of_token

router = Router(tags=["Campaigns"])

Files = File[list[UploadedFile]]
Kind = Literal[*KINDS]  # type: ignore[valid-type]
NO_FILES: list[UploadedFile] = []


class Design(Schema, extra="forbid"):
    """A new campaign. What is left out takes the default of the New campaign page."""

    name: str = Field(min_length=1, max_length=100)
    kind: Kind | None = None
    measure: str | None = Field(None, json_schema_extra={"examples": list(USUAL_MEASURES)})
    strategy: str | None = Field(None, json_schema_extra={"examples": list(STRATEGIES)})
    targets: list[int] | None = None
    pool_depth: int | None = None
    grade_labels: list[str] | None = None
    min_grade: int | None = None


class Campaign(Schema):
    id: int
    name: str
    kind: Kind
    measure: str = Field(description="What the picks, the headline and the verdict serve.")
    status: str = Field(json_schema_extra={"enum": [*models.Campaign.Status.values]})
    grade_labels: list[str] = Field(description="A label's position is its grade.")
    min_grade: int
    guidelines: str

    @staticmethod
    def resolve_measure(campaign: models.Campaign) -> str:
        return name_measure(campaign)


class Import(Schema):
    id: int
    status: models.Import.Status
    progress: str
    error: str
    notes: dict[str, list[str]]
    created_at: datetime


@router.get("", auth=ANYONE, response=replies(list[Campaign]))
def list_campaigns(request: ApiRequest) -> list[models.Campaign]:
    return [member.campaign for member in members_of_token(request.auth).order_by("campaign")]


@router.post("", auth=OWNER, response=replies(Campaign, 201))
@transaction.atomic
def create_draft(request: ApiRequest, design: Design) -> Status:
    """Create a draft campaign. It opens once topics, runs and documents are imported."""
    campaign = create_campaign(**design.model_dump(mode="json"))
    add_creator(campaign, request.auth).audit("Created the campaign")
    return Status(201, campaign)


@router.get("/{int:campaign_id}", auth=MEMBER, response=replies(Campaign))
def show_campaign(request: ApiRequest, campaign_id: int) -> models.Campaign:
    return request.auth.campaign


@router.post("/{int:campaign_id}/imports", auth=ORGANISER, response=replies(Import, 202))
def upload_files(
    request: ApiRequest,
    campaign_id: int,
    topics: File[UploadedFile | None] = None,
    runs: Files = NO_FILES,
    documents: Files = NO_FILES,
    qrels: Files = NO_FILES,
    machine_labels: Files = NO_FILES,
    gold: Files = NO_FILES,
    skip_missing: Form[bool] = False,
) -> Status:
    """Queue an import, which counts whole or not at all. Poll the import until it has ended."""
    form = files_form(request.auth.campaign)({"skip_missing": skip_missing}, request.FILES)
    if unread := sorted(request.FILES.keys() - form.fields.keys()):
        raise InputError(f"{unread[0]}: this campaign takes only {', '.join(form.fields)}.")
    if texts := sorted(request.POST.keys() - {"skip_missing"}):
        raise InputError(f"{texts[0]} is text, not a file. With curl, put @ before the path.")
    for name, (fault, *_) in form.errors.items():
        raise InputError(f"{name}: {fault}" if name in form.fields else fault)
    return Status(202, submit_import(request.auth, form))


@router.get("/{int:campaign_id}/imports/{int:import_id}", auth=ORGANISER, response=replies(Import))
def show_import(request: ApiRequest, campaign_id: int, import_id: int) -> models.Import:
    return get_object_or_404(request.auth.campaign.imports, pk=import_id)
