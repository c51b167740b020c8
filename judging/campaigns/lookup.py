"""Find a campaign by its name, and lock its row."""

from judging.models import Campaign
from qrelay.errors import InputError
from qrelay.wording import name_some


def find_campaign(name: str) -> Campaign:
    campaigns = Campaign.objects.live()
    if campaign := campaigns.filter(name=name).first():
        return campaign
    names = list(campaigns.order_by("name").values_list("name", flat=True))
    known = f"This site has: {name_some(names)}." if names else "Make one with `qrelay create`."
    raise InputError(f"No campaign is named {name!r}. {known}")


def lock_campaign(campaign: Campaign) -> Campaign:
    """Lock the campaign's row and reload it, so that two cannot take the last of a budget."""
    return Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
