"""Settings of a campaign that can be changed from its reports."""

from judging.models import Campaign


def set_cutoff(campaign: Campaign, cutoff: int) -> None:
    """Set the rank cutoff k of measures such as P@k and nDCG@k."""
    campaign.cutoff = cutoff
    campaign.save(update_fields=["cutoff"])
