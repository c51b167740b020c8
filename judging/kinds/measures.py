"""A campaign's measure: which ones its kind allows, and what its picks are aimed at."""

from judging.kinds import kind_of
from judging.kinds.base import CampaignKind
from judging.models import Campaign
from qrelay.data.pools import DEEPEST_RANK
from qrelay.errors import InputError
from qrelay.measures import Measure, parse_measure
from qrelay.measures.definition import MeasureDefinition
from qrelay.measures.registry import MEASURES, find_definition, suggest_measure
from qrelay.wording import shorten

DEFAULT_MEASURE = "AP"


def list_definitions(kind: CampaignKind) -> list[MeasureDefinition]:
    """List the measures that can lead a campaign of this kind, its own first."""
    ad_hoc = (m for m in MEASURES if m.supports("expected") and not m.averages_by_target)
    return [*list_own_definitions(kind), *(ad_hoc if kind.has_ad_hoc_measures else ())]


def list_own_definitions(kind: CampaignKind) -> list[MeasureDefinition]:
    return [parse_measure(name.format(cutoff=1)).definition for name in kind.measures]


def parse_campaign_measure(name: str, kind: CampaignKind) -> Measure:
    """Parse a measure's name, or raise `InputError` if it cannot lead a campaign of this kind."""
    allowed = list_definitions(kind)
    if (definition := find_definition(name)) not in allowed:
        hint = "" if definition else suggest_measure(name, allowed)
        raise InputError(
            f"{kind.label} campaigns cannot be led by {shorten(name)!r}. "
            f"{hint}Choose from {', '.join(map(str, allowed))}."
        )
    measure = parse_measure(name)
    if (measure.cutoff or 0) > DEEPEST_RANK:
        raise InputError(f"Runs are kept down to rank {DEEPEST_RANK:,}. Choose a smaller cutoff.")
    return measure


def name_measure(campaign: Campaign) -> str:
    """Name the campaign's measure: the one that was chosen, or else its kind's first."""
    return campaign.measure or next(iter(name_kind_measures(campaign)), DEFAULT_MEASURE)


def name_kind_measures(campaign: Campaign) -> list[str]:
    """List the measures of the campaign's kind at its cutoff, with a chosen one first."""
    usual = [name.format(cutoff=campaign.cutoff) for name in kind_of(campaign).measures]
    chosen = [campaign.measure] if campaign.measure and is_led_by_kind(campaign) else []
    return list(dict.fromkeys([*chosen, *usual]))


def is_led_by_kind(campaign: Campaign) -> bool:
    """Say whether the campaign's measure is one of its kind's own, and not an ad hoc one."""
    own = list_own_definitions(kind_of(campaign))
    return parse_measure(campaign.measure).definition in own if campaign.measure else bool(own)


def find_ad_hoc_measure(campaign: Campaign) -> str:
    """Find the ad hoc measure that picks and top-ups are aimed at.

    They cannot be aimed at a diversity or session measure, so nDCG at the same cutoff stands in
    for it, or AP if it has no cutoff.
    """
    measure = parse_measure(campaign.measure or DEFAULT_MEASURE)
    if measure.definition.supports("expected"):
        return str(measure)
    return f"nDCG@{measure.cutoff}" if measure.cutoff else DEFAULT_MEASURE
