"""Diversity and session campaigns, whose measures need more of a judgment than its grade."""

from collections.abc import Iterator, Sequence

import numpy as np

import qrelay.data.runs
import qrelay.data.topics
from evaluation.boards import JUDGED, Board, Method
from judging.models import Run, Topic
from qrelay.data.qrels import Qrels
from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.scoring.evaluation import evaluate
from qrelay.scoring.results import Results, RunScores


def score_boards(
    qrels: Qrels,
    runs: Sequence[Run],
    evidence: Sequence[TopicState],
    measures: Sequence[str],
    min_grade: int = 1,
) -> Iterator[Board]:
    """What `qrelay evaluate` gives on the exported qrels: unjudged documents are not relevant."""
    results = evaluate(qrels, (rebuild_run(run, evidence) for run in runs), measures, min_grade)
    weights = np.full(len(evidence), 1 / len(evidence))
    for measure in measures:
        taking_part = [run for run in runs if measure in results.by_topic[run.name]]
        if not taking_part:
            continue
        columns = [results.by_topic[run.name][measure] for run in taking_part]
        by_topic = np.array([[column[known.topic] for column in columns] for known in evidence])
        value = weights @ by_topic
        estimate = Estimate(value, value, value, np.zeros((len(value), len(value))), by_topic)
        positions = np.array([run.position for run in taking_part])
        yield Board(
            Method(measure, JUDGED), positions, weights, np.ones(len(evidence), bool), estimate
        )


def rebuild_run(run: Run, evidence: Sequence[TopicState]) -> qrelay.data.runs.Run:
    """Its judged documents at their ranks. Which others lie between them changes no score."""
    scores = {}
    for known in evidence:
        ranks = known.pool.ranks[run.position]
        found = np.flatnonzero(known.judged & (ranks > 0))
        judged = {int(ranks[place]): known.pool.documents[place] for place in found}
        scores[known.topic] = {
            # No document's id holds a space.
            judged.get(rank) or f"rank {rank}": -rank
            for rank in range(1, max(judged, default=1) + 1)
        }
    return qrelay.data.runs.Run.from_scores(run.name, scores)


def as_results(boards: Sequence[Board], runs: Sequence[Run], topics: Sequence[Topic]) -> Results:
    keys = [topic.key for topic in topics]
    by_topic: dict[str, RunScores] = {}
    for board in boards:
        for position, scores in zip(board.runs, board.estimate.by_topic.T, strict=True):
            column = dict(zip(keys, scores.tolist(), strict=True))
            by_topic.setdefault(runs[position].name, {})[board.method.measure] = column
    return Results(JUDGED, [board.method.measure for board in boards], by_topic)
