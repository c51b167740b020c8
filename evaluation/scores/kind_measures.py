"""The measures of a campaign's kind, such as diversity and session measures."""

from collections.abc import Iterator, Sequence

import numpy as np

from evaluation.scores.tables import JUDGED, MODEL, ScoreTable, ScoringMethod
from judging.models import Run, Topic
from qrelay.data.qrels import Qrels
from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.imputation import estimate_by_imputation
from qrelay.scoring.pools import evaluate_pools
from qrelay.scoring.results import Results, RunScores


def score_kind_measures(
    qrels: Qrels,
    runs: Sequence[Run],
    states: Sequence[TopicState],
    measures: Sequence[str],
    min_grade: int = 1,
) -> Iterator[ScoreTable]:
    """Yield the model's estimates of each measure, and then the scores on the judgments alone."""
    rows = {run.name: run.position for run in runs}
    weights = np.full(len(states), 1 / len(states))

    def build_table(method: ScoringMethod, names: list[str], estimate: Estimate) -> ScoreTable:
        return ScoreTable(method, np.array([rows[name] for name in names]), weights, estimate)

    imputed = estimate_by_imputation(qrels, states, rows, measures, min_grade)
    for measure, (names, estimate) in imputed.items():
        yield build_table(ScoringMethod(measure, MODEL), names, estimate)

    pools = {state.topic: state.pool for state in states}
    judged = evaluate_pools(qrels, pools, rows, imputed, min_grade).by_topic
    for measure, (names, _) in imputed.items():
        by_topic = np.array([[judged[name][measure][topic] for name in names] for topic in pools])
        yield build_table(ScoringMethod(measure, JUDGED), names, Estimate.exact(by_topic, weights))


def to_library_results(
    tables: Sequence[ScoreTable], runs: Sequence[Run], topics: Sequence[Topic]
) -> Results:
    keys = [topic.key for topic in topics]
    by_topic: dict[str, RunScores] = {}
    for table in tables:
        for position, scores in zip(table.runs, table.estimate.by_topic.T, strict=True):
            column = dict(zip(keys, scores.tolist(), strict=True))
            by_topic.setdefault(runs[position].name, {})[table.method.measure] = column
    return Results(MODEL, [table.method.measure for table in tables], by_topic)
