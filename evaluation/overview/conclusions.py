"""The overview's conclusions on the cost and on what to judge next."""

from evaluation.cost.report import CostSummary
from evaluation.cost.wording import format_effort
from evaluation.pages.conclusion import Conclusion
from evaluation.reliability.conclusion import (
    conclude_reliability,
)
from evaluation.results.report import CampaignResults
from judging.models import Campaign
from qrelay.wording import count_of, shorten

# A late run needs a top-up if its unjudged share exceeds the other runs' mean by this much.
LATE_RUN_GAP = 0.1


def conclude_cost(campaign: Campaign, cost: CostSummary | None) -> Conclusion:
    if cost is None:
        return Conclusion("…", "The cost is being computed.")
    # Prefer money to hours, and hours to judgments.
    units = [unit for unit in Campaign.Unit if cost.spent.amount(unit)]
    return Conclusion(
        format_effort(cost.spent, units[-1], campaign) if units else "Nothing yet", cost.sentence
    )


def conclude_next_step(
    results: CampaignResults, is_paused: bool, past_budget: int = 0
) -> Conclusion:
    """Say what to judge next. The budget does not cover `past_budget` of the waiting topics."""
    progress = results.progress
    is_reliable = conclude_reliability(results).tone == "good"
    if progress.waiting and not is_reliable and not is_paused and progress.budget_allows_next:
        fitting = max(1, progress.waiting - past_budget)
        rest = progress.waiting - fitting
        return Conclusion(
            count_of(fitting, "more topic" if progress.finished else "topic"),
            f"The next topic is “{shorten(progress.next_query)}”."
            + (f" The budget does not cover the other {rest:,}." if rest else ""),
        )
    if progress.under_way:
        return Conclusion(
            f"{count_of(progress.under_way, 'topic')} in progress",
            "Finish the topics that have been started.",
        )
    if progress.waiting and not is_reliable:
        waiting = count_of(progress.waiting, "topic")
        if is_paused:
            return Conclusion(
                "Nothing, while paused", f"Resume in Settings to open {waiting}.", "warn"
            )
        return Conclusion(
            "The budget is used up", f"Increase the budget to open {waiting}.", "warn"
        )
    return conclude_after_judging(results, is_reliable)


def conclude_after_judging(results: CampaignResults, is_reliable: bool) -> Conclusion:
    """Say what to do next when no topic needs to be finished or opened."""
    if not results.progress.finished:
        return Conclusion("No topic is selected", "Choose some on the Topics page.", "warn")
    if needs_late_run_top_up(results):
        return Conclusion(
            "A top-up", "Late runs have many unjudged documents. Add judgments on the Runs page."
        )
    if is_reliable:
        return Conclusion(
            "Nothing more", "Judging can stop: the qrels are ready to export.", "good"
        )
    return Conclusion(
        "A top-up", "Every topic has reached its target. Add judgments on the Runs page."
    )


def needs_late_run_top_up(results: CampaignResults) -> bool:
    late = [run.unjudged or 0 for run in results.runs if run.is_late]
    early = [run.unjudged or 0 for run in results.runs if not run.is_late]
    return bool(late) and max(late) > sum(early) / len(early) + LATE_RUN_GAP
