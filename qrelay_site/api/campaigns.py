"""API operations that create campaigns and show them."""

from typing import Literal

from django.db import transaction
from ninja import Field, Router, Schema, Status

from judging import models
from judging.accounts.owners import add_creator
from judging.campaigns.creation import create_campaign
from judging.campaigns.forms import USUAL_MEASURES
from judging.kinds import KINDS
from judging.kinds.measures import name_measure
from qrelay.strategies import STRATEGIES
from qrelay_site.api.schemas import replies
from qrelay_site.api.tokens import ANYONE, MEMBER, OWNER, ApiRequest, members_of_token

router = Router(tags=["Campaigns"])

Kind = Literal[*KINDS]  # type: ignore[valid-type]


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
