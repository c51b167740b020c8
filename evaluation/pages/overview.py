"""Is the result reliable yet, what has it cost, and what should be judged next?"""

from evaluation.answers import answer_cost, answer_next_step, answer_reliability
from evaluation.pages.dashboard import Dashboard
from evaluation.plots.ranking import rank_runs
from evaluation.snapshots import COST
from judging.models import Campaign

MOST_RUNS = 20


def overview_page(dashboard: Dashboard) -> dict[str, object]:
    campaign, findings = dashboard.campaign, dashboard.findings
    cost = COST.read(campaign)
    past_budget = cost.content.forecast.topics_past_budget if cost else 0
    is_paused = campaign.status == Campaign.Status.PAUSED
    page: dict[str, object] = {
        "reliable": answer_reliability(findings),
        "cost": answer_cost(campaign, cost.content if cost else None),
        "next_step": answer_next_step(findings, is_paused, past_budget),
        "simulated": campaign.members.filter(is_simulated=True, is_excluded=False),
    }
    if findings.methods:
        page["ranking"] = rank_runs(
            dashboard.headline, findings.runs, dashboard.run_link, MOST_RUNS
        )
    return page
