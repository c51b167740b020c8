from datetime import datetime
from typing import Literal

from django.http import HttpResponseBase
from ninja import Field, Router, Schema

from evaluation.boards import Board
from evaluation.downloads import download
from evaluation.exports import EXPORTS
from evaluation.findings import RunFacts, read_board
from evaluation.snapshots import ESTIMATES
from evaluation.views.exports import attach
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
    is_current: bool = Field(description="False while the worker has changes to take in.")
    computed_at: datetime | None = None
    topics: int = 0
    judged: int = 0
    boards: list[Scores] = Field(default=[], description="The dashboard's headline comes first.")


def scores_of(board: Board, runs: list[RunFacts]) -> Scores:
    estimate, has_doubt = board.estimate, board.method.has_doubt
    scores = {}
    for place in board.order:
        run = runs[board.runs[place]]
        scores[run.name] = Score(
            estimate=estimate.value[place],
            low=estimate.low[place] if has_doubt else None,
            high=estimate.high[place] if has_doubt else None,
            is_late=run.is_late,
            unjudged=run.unjudged,
        )
    return Scores(measure=board.method.measure, estimator=board.method.estimator, runs=scores)


@router.get("/{int:campaign_id}/estimates", response=replies(Estimates))
def show_estimates(request: ApiRequest, campaign_id: int) -> Estimates:
    """What the dashboard shows: the worker's latest snapshot."""
    campaign = request.auth.campaign
    reading = ESTIMATES.read(campaign)
    if reading is None:
        return Estimates(is_current=False)
    findings = reading.content
    return Estimates(
        is_current=ESTIMATES.freshness(campaign, reading).is_current,
        computed_at=reading.snapshot.computed_at,
        topics=len(findings.topics),
        judged=findings.judged,
        boards=[scores_of(read_board(reading, way), findings.runs) for way in findings.methods],
    )


@router.get(
    "/{int:campaign_id}/exports/{name}",
    response=replies(None),
    openapi_extra={"responses": {200: {"content": {"text/plain": {}}, "description": "The file."}}},
)
def export(request: ApiRequest, campaign_id: int, name: Format) -> HttpResponseBase:
    """The same file as `qrelay export` and the Export page give."""
    content = download(request.auth.campaign, name)
    return attach(content, "text/plain; charset=utf-8", EXPORTS[name].file)
