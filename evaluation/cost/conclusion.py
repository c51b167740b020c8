"""What the campaign has cost, as the overview says it."""

from evaluation.cost.report import CostSummary
from evaluation.cost.wording import format_effort
from evaluation.pages.conclusion import Conclusion
from judging.models import Campaign


def conclude_cost(campaign: Campaign, cost: CostSummary | None) -> Conclusion:
    if cost is None:
        return Conclusion("…", "The cost is being computed.")
    # Prefer money to hours, and hours to judgments.
    units = [unit for unit in Campaign.Unit if cost.spent.amount(unit)]
    return Conclusion(
        format_effort(cost.spent, units[-1], campaign) if units else "Nothing yet", cost.sentence
    )
