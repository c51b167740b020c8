"""The kinds of campaign. To add one, subclass `CampaignKind` and list it in `KINDS`."""

from judging.kinds.ad_hoc import AdHoc
from judging.kinds.base import CampaignKind
from judging.kinds.diversity import Diversity
from judging.kinds.session import Session
from judging.models import Campaign

KINDS: dict[str, CampaignKind] = {kind.name: kind for kind in (AdHoc(), Diversity(), Session())}


def kind_of(campaign: Campaign) -> CampaignKind:
    return KINDS[campaign.kind]
