"""Predict topic hardness from the runs alone: runs disagree most on the hardest topics.

The predictor is the Jensen-Shannon divergence among the runs (Aslam and Pavlu, 2007).
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids, decode_ids
from qrelay.data.pools import Pool, rank_weights
from qrelay.data.rankings import TopicRankings
from qrelay.data.runs import Ranking, Run
from qrelay.data.topics import sort_topics
from qrelay.errors import InputError

# Runs differ at deeper ranks on every topic, so those ranks only add noise.
CUTOFF = 20

# The weight of a rank in a list of some length is at [length, rank]; rank 0 is "absent".
_WEIGHTS = np.array(
    [np.pad(rank_weights(length), (1, CUTOFF - length)) for length in range(CUTOFF + 1)]
)


def topic_hardness(pool: Pool) -> float:
    """Compute the divergence among all runs, in nats: from 0 (identical) to ln(runs) (disjoint)."""
    return float(divergence_among(pool, np.ones((1, len(pool.ranks)), bool))[0])


def hardness_of_runs(runs: Iterable[Run]) -> dict[str, float]:
    """Compute the hardness of every topic in the runs, keeping only the top ranks in memory."""
    top_ranks: dict[str, list[tuple[Ids, NDArray[np.float64]]]] = defaultdict(list)
    for given in runs:
        run = given.with_topic_ids(top_ranks)
        for topic in run.topics:
            rows = run.rows(topic)
            top_ranks[topic].append(
                (run.documents[rows][:CUTOFF].copy(), run.scores[rows][:CUTOFF].copy())
            )
    if all(len(lists) < 2 for lists in top_ranks.values()):
        raise InputError(
            "Hardness is the divergence among runs. Give two or more that share a topic."
        )
    hardness = {}
    for topic in sort_topics(top_ranks):
        lists = [Ranking(decode_ids(ids), scores) for ids, scores in top_ranks[topic]]
        rankings = TopicRankings.from_rankings(lists)
        hardness[topic] = topic_hardness(rankings.pool(rankings.documents))
    return hardness


def divergence_among(pool: Pool, groups: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Compute the Jensen-Shannon divergence within each group of runs.

    `groups` is a mask of shape (groups, runs). Runs that omit the topic are excluded.
    """
    distributions = _build_distributions(pool)
    weights = _normalise(groups * distributions.any(axis=1))
    divergence = _compute_entropy(weights @ distributions) - weights @ _compute_entropy(
        distributions
    )
    # Runs that agree must give 0 exactly, not the rounding error of a difference.
    return np.maximum(divergence.round(12), 0) + 0.0


def _build_distributions(pool: Pool) -> NDArray[np.float64]:
    """Convert each run's top ranks to a probability distribution over documents."""
    ranks = np.where(pool.ranks <= min(CUTOFF, pool.depth), pool.ranks, 0)
    ranks = ranks[:, ranks.any(axis=0)]
    lengths = ranks.max(axis=1, initial=0, keepdims=True)
    return _normalise(_WEIGHTS[lengths, ranks])


def _normalise(rows: NDArray) -> NDArray[np.float64]:
    totals = rows.sum(axis=1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)


def _compute_entropy(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return -np.sum(rows * np.log(rows, out=np.zeros_like(rows), where=rows > 0), axis=1)
