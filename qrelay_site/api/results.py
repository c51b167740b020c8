"""The API's operations for scores and exports."""

from datetime import datetime
from typing import Literal

from django.http import HttpResponseBase
from ninja import Field, Router, Schema

from evaluation.exports.downloads import attach, download
from evaluation.exports.formats import EXPORTS
from evaluation.results.report import ESTIMATES, RunSummary, read_score_table
from evaluation.scores.tables import ScoreTable
from qrelay_site.api.schemas import replies
from qrelay_site.api.tokens import ORGANISER, ApiRequest

router = Router(tags=["Results"], auth=ORGANISER)

Format = Literal[*EXPORTS]  # type: ignore[valid-type]


class Score(Schema):
    estimate: float
    low: float | None = Field(description="With `high`, a 95% interval, if the estimator has one.")
    high: float | None
    is_late: bool
    unjudged: float | None = Field(description="The share of its top ranks that has no grade.")


class Scores(Schema):
    measure: str
    estimator: str
    runs: dict[str, Score] = Field(description="Best first.")


class Estimates(Schema):
    is_current: bool = Field(description="False until the worker has processed all changes.")
    computed_at: datetime | None = None
    topics: int = 0
    judged: int = 0
    boards: list[Scores] = Field(
        default=[],
        description="The dashboard's headline comes first, and so does each measure's preferred "
        "estimator.",
    )


def serialise_table(table: ScoreTable, runs: list[RunSummary]) -> Scores:
    estimate, has_intervals = table.estimate, table.method.has_intervals
    scores = {}
    for index in table.order:
        run = runs[table.runs[index]]
        scores[run.name] = Score(
            estimate=estimate.value[index],
            low=estimate.low[index] if has_intervals else None,
            high=estimate.high[index] if has_intervals else None,
            is_late=run.is_late,
            unjudged=run.unjudged,
        )
    return Scores(measure=table.method.measure, estimator=table.method.estimator, runs=scores)


@router.get("/{int:campaign_id}/estimates", response=replies(Estimates))
def show_estimates(request: ApiRequest, campaign_id: int) -> Estimates:
    """Get the scores that the dashboard shows, from the worker's latest snapshot."""
    campaign = request.auth.campaign
    cached = ESTIMATES.read(campaign)
    if cached is None:
        return Estimates(is_current=False)
    results = cached.content
    return Estimates(
        is_current=ESTIMATES.check_freshness(campaign, cached).is_current,
        computed_at=cached.snapshot.computed_at,
        topics=len(results.topics),
        judged=results.judged,
        boards=[
            serialise_table(read_score_table(cached, each), results.runs)
            for each in results.methods
        ],
    )


@router.get(
    "/{int:campaign_id}/exports/{name}",
    response=replies(None),
    openapi_extra={"responses": {200: {"content": {"text/plain": {}}, "description": "The file."}}},
)
def export(request: ApiRequest, campaign_id: int, name: Format) -> HttpResponseBase:
    """Download the same file as `qrelay export` and the Export page give.

    Score runs with `completed-qrels`. `qrels` holds people's judgments only.
    """
    content = download(request.auth.campaign, name)
    return attach(content, "text/plain; charset=utf-8", EXPORTS[name].file)
