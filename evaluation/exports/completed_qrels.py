"""The default export: people's judgments, and an inferred grade for each other pooled document."""

from collections.abc import Iterator

from evaluation.scores.campaign_data import CampaignData
from judging.kinds import KINDS, kind_of
from judging.kinds.ad_hoc import AdHoc
from judging.kinds.base import CampaignKind
from judging.kinds.measures import is_led_by_kind, name_kind_measures, name_measure
from judging.models import Campaign
from qrelay.data.topics import sort_topics
from qrelay.formats.writers import choose_separator, qrels_lines
from qrelay.imputation import complete_qrels


def write_completed_qrels(data: CampaignData) -> Iterator[str]:
    campaign, kind = data.campaign, find_leading_kind(data.campaign)
    if not (states := data.states):
        return
    runs = kind.select_runs(data.runs)
    completed = complete_qrels(
        kind.build_qrels(data.graded, campaign.min_grade),
        states,
        {run.name: run.position for run in runs},
        name_matched_measures(campaign),
        kind.qrels_min_grade(campaign.min_grade),
    )
    # The model takes the topics in the dashboard's order, and the file has them sorted.
    separator = choose_separator(state.topic for state in states)
    texts = {t: "".join(qrels_lines(each, separator)) for each in completed for t in each.grades}
    for topic in sort_topics(texts):
        yield from texts.pop(topic).splitlines(keepends=True)


def find_leading_kind(campaign: Campaign) -> CampaignKind:
    """Find the kind whose qrels the campaign's measure is computed from."""
    return kind_of(campaign) if is_led_by_kind(campaign) else KINDS[AdHoc.name]


def name_matched_measures(campaign: Campaign) -> list[str]:
    """List the measures on which the file reproduces the model's scores."""
    if is_led_by_kind(campaign):
        return name_kind_measures(campaign)
    at_cutoff = [f"P@{campaign.cutoff}", f"nDCG@{campaign.cutoff}"]
    ad_hoc = [name_measure(campaign), "AP", "nDCG@10", "RR", *at_cutoff]
    return list(dict.fromkeys(ad_hoc))
