"""The results as a page shows them, for the measure and estimator that the visitor chose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse

from evaluation.caching.reports import CachedReport
from evaluation.pages.rendering import Context, read_report_context
from evaluation.results.report import ESTIMATES, CampaignResults, read_score_table
from evaluation.scores.tables import MODEL, STATAP, ScoreTable, ScoringMethod
from judging.models import Campaign


@dataclass
class Dashboard:
    """The cached results, with the measure and estimator selected by a page's query string."""

    campaign: Campaign
    cached: CachedReport[CampaignResults]
    query: Mapping[str, object]

    def read_parameter(self, name: str) -> str:
        # PostgreSQL refuses text with a NUL in it.
        return str(self.query.get(name, "")).replace("\0", "").strip()

    @property
    def results(self) -> CampaignResults:
        return self.cached.content

    @cached_property
    def method(self) -> ScoringMethod:
        """The closest match to the query string, by default the headline. It needs a judgment."""
        return max(
            self.results.methods,
            key=lambda method: (
                method.measure == self.read_parameter("measure"),
                method.estimator == self.read_parameter("estimator"),
            ),
        )

    @cached_property
    def table(self) -> ScoreTable:
        return read_score_table(self.cached, self.method)

    @cached_property
    def headline(self) -> ScoreTable:
        return read_score_table(self.cached, self.results.methods[0])

    @cached_property
    def tables(self) -> list[ScoreTable]:
        """A score table for each measure: the selected estimator's, or else the model's."""
        methods = [
            each._replace(estimator=MODEL) if each.measure in self.modelled_measures else each
            for each in self._estimator_methods
        ]
        return [read_score_table(self.cached, method) for method in methods]

    @cached_property
    def modelled_measures(self) -> list[str]:
        """The measures that the selected estimator does not suit, unless one was asked of it."""
        if not self.method.is_suitable:
            return []
        return [each.measure for each in self._estimator_methods if not each.is_suitable]

    @property
    def _estimator_methods(self) -> list[ScoringMethod]:
        return [each for each in self.results.methods if each.estimator == self.method.estimator]

    @property
    def kept_estimator(self) -> str | None:
        """The estimator that a link to another measure asks for. statAP suits too few to keep."""
        asked = self.read_parameter("estimator")
        return None if asked in ("", STATAP) else asked

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(method.measure for method in self.results.methods))

    @property
    def estimators(self) -> list[ScoringMethod]:
        return [each for each in self.results.methods if each.measure == self.method.measure]

    @property
    def has_late_runs(self) -> bool:
        return any(run.is_late for run in self.results.runs)

    def link_run(self, position: int) -> str:
        return reverse("run", args=[self.campaign.pk, position])

    def link_topic(self, topic_id: int) -> str:
        return reverse("topic", args=[self.campaign.pk, topic_id])


def read_results_context(
    request: HttpRequest, campaign: Campaign, build_page: Callable[[Dashboard], Context]
) -> Context:
    """Call `read_report_context` for a page that shows the campaign's results."""

    def build(campaign: Campaign, cached: CachedReport[CampaignResults]) -> Context:
        dashboard = Dashboard(campaign, cached, request.GET)
        return {"dashboard": dashboard, "results": dashboard.results, **build_page(dashboard)}

    return read_report_context(ESTIMATES, campaign, build)
