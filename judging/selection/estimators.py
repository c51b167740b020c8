"""Which estimators a campaign's judgments suit, and which of them gives its headline."""

from judging.kinds.measures import find_ad_hoc_measure, is_led_by_kind
from judging.models import Campaign
from qrelay.measures import parse_measure
from qrelay.strategies import STRATEGIES


def choose_estimators(campaign: Campaign, has_late_runs: bool = False) -> list[str]:
    """List the estimators that suit the campaign's ad hoc measures, best first.

    Only the model suits late runs. It leads too if statAP lacks the measure or is biased for it:
    statAP leaves out the samples with nothing relevant, which inflates a measure such as P@k.
    """
    names = list(dict.fromkeys([*STRATEGIES[campaign.strategy].estimators, "model"]))
    if suits_statap(find_ad_hoc_measure(campaign)) and not has_late_runs:
        return names
    return sorted(names, key=lambda name: name != "model")


def suits_statap(measure: str) -> bool:
    """Say whether statAP has the measure and it divides by the number of relevant documents."""
    definition = parse_measure(measure).definition
    return definition.supports("weighted") and definition.divides_by_relevant


def is_led_by_statap(campaign: Campaign) -> bool:
    """Say whether the headline uses only the judgments that the topics' samples call for."""
    has_late_runs = campaign.runs.filter(is_late=True).exists()
    leader = choose_estimators(campaign, has_late_runs)[0]
    return leader == "statap" and not is_led_by_kind(campaign)
