"""Estimates and intervals for measures that have no expected formula, by multiple imputation."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_from_draws
from qrelay.imputation.ad_hoc import AdHocImputer
from qrelay.imputation.imputer import Imputer, RunRows
from qrelay.imputation.sessions import SessionImputer
from qrelay.imputation.subtopics import SubtopicImputer
from qrelay.measures import parse_measure
from qrelay.parameters import DEFAULT_PARAMETERS, Parameters

IMPUTERS: dict[QrelsKind, Callable[..., Imputer[Any]]] = {
    QrelsKind.PLAIN: AdHocImputer,
    QrelsKind.SUBTOPICS: SubtopicImputer,
    QrelsKind.SESSION: SessionImputer,
}


class ImputedEstimate(NamedTuple):
    """One measure's estimate, and the names of the runs that it scores."""

    runs: list[str]
    estimate: Estimate


def fit_imputer(
    qrels: Qrels, topics: Sequence[TopicState], min_grade: int, parameters: Parameters
) -> Imputer[Any]:
    """Fit the imputer for this kind of qrels, to those of the topics that they judge."""
    judged = [topic for topic in topics if topic.topic in qrels.grades]
    return IMPUTERS[qrels.kind](qrels, judged, min_grade, parameters)


def estimate_by_imputation(
    qrels: Qrels,
    topics: Sequence[TopicState],
    runs: RunRows,
    measures: Iterable[str],
    min_grade: int = 1,
    parameters: Parameters = DEFAULT_PARAMETERS,
) -> dict[str, ImputedEstimate]:
    """Estimate the scores that the runs would have if every pooled document were judged.

    The judgments come from `qrels`, and the pools and machine labels from `topics`. `runs` may be
    only some of the pools' rows. A measure that scores none of them is left out.
    """
    imputer = fit_imputer(qrels, topics, min_grade, parameters)
    parsed = {name: parse_measure(name).with_min_grade(min_grade) for name in measures}
    parsed = {name: m for name, m in parsed.items() if imputer.select_runs(runs, m)}
    tables = imputer.score_draws(runs, list(parsed.values()))
    return {
        name: ImputedEstimate(
            imputer.select_runs(runs, m), estimate_from_draws(imputer.model, table)
        )
        for (name, m), table in zip(parsed.items(), tables, strict=True)
    }
