"""The overview: whether the result is reliable, what it has cost and what to judge next."""

from evaluation.cost.conclusion import conclude_cost
from evaluation.cost.report import COST
from evaluation.overview.advice import advise
from evaluation.pages.rendering import Context
from evaluation.reliability.conclusion import conclude_reliability
from evaluation.results.dashboard import Dashboard
from evaluation.scores.ranking_plot import plot_ranking
from judging.models import Campaign

MAX_RUNS = 20


def build_overview_page(dashboard: Dashboard) -> Context:
    campaign, results = dashboard.campaign, dashboard.results
    cost = COST.read(campaign)
    past_budget = cost.content.forecast.topics_past_budget if cost else 0
    is_paused = campaign.status == Campaign.Status.PAUSED
    page: Context = {
        "reliable": conclude_reliability(results),
        "cost": conclude_cost(campaign, cost.content if cost else None),
        "next_step": advise(results, is_paused, past_budget),
        "simulated": campaign.members.filter(is_simulated=True, is_excluded=False),
    }
    if results.methods:
        page["ranking"] = plot_ranking(
            dashboard.headline, results.runs, dashboard.link_run, MAX_RUNS
        )
    return page
