"""Diversity and session campaigns, whose measures need more of a judgment than its grade."""

from collections.abc import Iterator, Sequence

import numpy as np

import qrelay.data.runs
import qrelay.data.topics
from evaluation.scores.tables import JUDGED, ScoreTable, ScoringMethod
from judging.models import Run, Topic
from qrelay.data.qrels import Qrels
from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.scoring.evaluation import evaluate
from qrelay.scoring.results import Results, RunScores


def score_kind_measures(
    qrels: Qrels,
    runs: Sequence[Run],
    states: Sequence[TopicState],
    measures: Sequence[str],
    min_grade: int = 1,
) -> Iterator[ScoreTable]:
    """What `qrelay evaluate` gives on the exported qrels: unjudged documents are not relevant."""
    results = evaluate(qrels, (rebuild_run(run, states) for run in runs), measures, min_grade)
    weights = np.full(len(states), 1 / len(states))
    for measure in measures:
        taking_part = [run for run in runs if measure in results.by_topic[run.name]]
        if not taking_part:
            continue
        columns = [results.by_topic[run.name][measure] for run in taking_part]
        by_topic = np.array([[column[state.topic] for column in columns] for state in states])
        estimate = Estimate.exact(by_topic, weights)
        positions = np.array([run.position for run in taking_part])
        yield ScoreTable(
            ScoringMethod(measure, JUDGED), positions, weights, np.ones(len(states), bool), estimate
        )


def rebuild_run(run: Run, states: Sequence[TopicState]) -> qrelay.data.runs.Run:
    """Its judged documents at their ranks. Which others lie between them changes no score."""
    scores = {}
    for state in states:
        ranks = state.pool.ranks[run.position]
        found = np.flatnonzero(state.judged & (ranks > 0))
        judged = {int(ranks[index]): state.pool.documents[index] for index in found}
        scores[state.topic] = {
            # No document's id holds a space.
            judged.get(rank) or f"rank {rank}": -rank
            for rank in range(1, max(judged, default=1) + 1)
        }
    return qrelay.data.runs.Run.from_scores(run.name, scores)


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
