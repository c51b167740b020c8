"""Diversity and session campaigns, whose measures need more of a judgment than its grade."""

from collections.abc import Iterator, Sequence

import numpy as np

import qrelay.runs
import qrelay.topics
from evaluation.boards import JUDGED, Board, Method
from judging.models import Run, Topic
from qrelay.estimators.estimate import Estimate
from qrelay.evidence import Evidence
from qrelay.qrels import Qrels
from qrelay.runs import SESSION_LIST
from qrelay.scoring.evaluation import evaluate
from qrelay.scoring.results import Results
from qrelay.scoring.sessions import HistoryEffect, history_effects, kinds_of

DIVERSITY_MEASURES = ("alpha_nDCG@{}", "ERR_IA@{}", "P_IA@{}", "StRecall@{}", "NRBP", "AP_IA")
SESSION_MEASURES = ("nsDCG@{}", "nsDCG_dupes@{}", "nDCG@{}", "P@{}")


def score_boards(
    qrels: Qrels,
    runs: Sequence[Run],
    evidence: Sequence[Evidence],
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


def rebuild_run(run: Run, evidence: Sequence[Evidence]) -> qrelay.runs.Run:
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
    return qrelay.runs.Run.from_scores(run.name, scores)


def session_lists(runs: Sequence[Run]) -> list[Run]:
    """The runs that are named as a session's lists, of systems that gave a first list."""
    named = {run: match for run in runs if (match := SESSION_LIST.fullmatch(run.name))}
    opened = {match["system"] for match in named.values() if match["list"] == "1"}
    return [run for run, match in named.items() if match["system"] in opened]


def weigh_history(
    board: Board, runs: Sequence[Run], topics: Sequence[Topic]
) -> list[HistoryEffect]:
    """Did knowing the first query help, by the board's measure?"""
    measure, keys = board.method.measure, [topic.key for topic in topics]
    by_topic = {
        runs[position].name: {measure: dict(zip(keys, scores.tolist(), strict=True))}
        for position, scores in zip(board.runs, board.estimate.by_topic.T, strict=True)
    }
    kinds = kinds_of(
        qrelay.topics.Topic(topic.key, topic.query, categories=topic.categories) for topic in topics
    )
    return history_effects(Results(JUDGED, [measure], by_topic), kinds, measure)
