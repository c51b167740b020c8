"""The measures of a campaign's kind, such as diversity and session measures."""

from collections.abc import Iterator, Sequence

import numpy as np

from evaluation.scores.tables import JUDGED, ScoreTable, ScoringMethod
from judging.models import Run, Topic
from qrelay.data.qrels import Qrels
from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.scoring.pools import evaluate_pools
from qrelay.scoring.results import Results, RunScores


def score_kind_measures(
    qrels: Qrels,
    runs: Sequence[Run],
    states: Sequence[TopicState],
    measures: Sequence[str],
    min_grade: int = 1,
) -> Iterator[ScoreTable]:
    """Score as `qrelay evaluate` does on the exported qrels: unjudged means not relevant."""
    pools = {state.topic: state.pool for state in states}
    rows = {run.name: run.position for run in runs}
    results = evaluate_pools(qrels, pools, rows, measures, min_grade)
    weights = np.full(len(states), 1 / len(states))
    for measure in measures:
        scored_runs = [run for run in runs if measure in results.by_topic[run.name]]
        if not scored_runs:
            continue
        columns = [results.by_topic[run.name][measure] for run in scored_runs]
        by_topic = np.array([[column[state.topic] for column in columns] for state in states])
        estimate = Estimate.exact(by_topic, weights)
        positions = np.array([run.position for run in scored_runs])
        yield ScoreTable(ScoringMethod(measure, JUDGED), positions, weights, estimate)


def to_library_results(
    tables: Sequence[ScoreTable], runs: Sequence[Run], topics: Sequence[Topic]
) -> Results:
    keys = [topic.key for topic in topics]
    by_topic: dict[str, RunScores] = {}
    for table in tables:
        for position, scores in zip(table.runs, table.estimate.by_topic.T, strict=True):
            column = dict(zip(keys, scores.tolist(), strict=True))
            by_topic.setdefault(runs[position].name, {})[table.method.measure] = column
    return Results(JUDGED, [table.method.measure for table in tables], by_topic)
