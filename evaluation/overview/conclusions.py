"""The overview's answers, in a sentence each."""

from evaluation.cost.report import CostSummary
from evaluation.cost.wording import format_effort
from evaluation.pages.conclusion import Conclusion
from evaluation.reliability.conclusion import (
    conclude_reliability,
)
from evaluation.results.report import CampaignResults
from judging.models import Campaign
from qrelay.wording import count_of, shorten

# A late run with more of its top ranks unjudged than the others, by this much, needs a top-up.
LATE_RUN_GAP = 0.1


def conclude_cost(campaign: Campaign, cost: CostSummary | None) -> Conclusion:
    if cost is None:
        return Conclusion("…", "The worker is adding it up.")
    # In the most telling unit that has anything to show.
    units = [unit for unit in Campaign.Unit if cost.spent.amount(unit)]
    return Conclusion(
        format_effort(cost.spent, units[-1], campaign) if units else "Nothing yet", cost.sentence
    )


def conclude_next_step(
    results: CampaignResults, is_paused: bool, past_budget: int = 0
) -> Conclusion:
    """`past_budget` is how many of the waiting topics will not fit into the budget."""
    progress = results.progress
    is_reliable = conclude_reliability(results).tone == "good"
    if progress.waiting and not is_reliable and not is_paused and progress.budget_allows_next:
        fitting = max(1, progress.waiting - past_budget)
        rest = progress.waiting - fitting
        return Conclusion(
            count_of(fitting, "more topic" if progress.finished else "topic"),
            f"The first in line is “{shorten(progress.next_query)}”."
            + (f" The budget has no room for the other {rest:,}." if rest else ""),
        )
    if progress.under_way:
        return Conclusion(
            f"{count_of(progress.under_way, 'topic')} under way",
            "What has been begun should be judged to its target.",
        )
    if progress.waiting and not is_reliable:
        waiting = count_of(progress.waiting, "topic")
        if is_paused:
            return Conclusion(
                "Nothing, while paused", f"Resume in Settings to open {waiting}.", "warn"
            )
        return Conclusion("Nothing more fits", f"Raise the budget to open {waiting}.", "warn")
    return conclude_after_judging(results, is_reliable)


def conclude_after_judging(results: CampaignResults, is_reliable: bool) -> Conclusion:
    if not results.progress.finished:
        return Conclusion("No topic is selected", "Choose some on the Topics page.", "warn")
    if have_late_runs_lagged(results):
        return Conclusion("A top-up", "Late runs rank documents that nobody has judged. See Runs.")
    if is_reliable:
        return Conclusion(
            "Nothing more", "Judging can stop: the qrels are ready to export.", "good"
        )
    return Conclusion(
        "A top-up", "Every topic has met its target. Add judgments where they help most, in Runs."
    )


def have_late_runs_lagged(results: CampaignResults) -> bool:
    late = [run.unjudged or 0 for run in results.runs if run.is_late]
    early = [run.unjudged or 0 for run in results.runs if not run.is_late]
    return bool(late) and max(late) > sum(early) / len(early) + LATE_RUN_GAP
