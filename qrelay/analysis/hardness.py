"""How hard a topic is, from the runs alone: they disagree most where they do worst.

The measure is the Jensen-Shannon divergence among the runs (Aslam and Pavlu, 2007).
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import decode_ids
from qrelay.data.pools import Pool, rank_weights
from qrelay.data.rankings import TopicRankings
from qrelay.data.runs import Ranking, Run
from qrelay.data.topics import sort_topics
from qrelay.errors import InputError

# Deeper ranks differ among runs on every topic, and drown the signal.
CUTOFF = 20

# The weight of a rank in a list of some length is at [length, rank]; rank 0 is "absent".
_WEIGHTS = np.array(
    [np.pad(rank_weights(length), (1, CUTOFF - length)) for length in range(CUTOFF + 1)]
)


def topic_hardness(pool: Pool) -> float:
    """In nats: 0 if the runs agree, up to ln(runs) if they share no document."""
    return float(divergence_among(pool, np.ones((1, len(pool.ranks)), bool))[0])


def hardness_of_runs(runs: Iterable[Run]) -> dict[str, float]:
    """For each topic that any run answers. Only the runs' top ranks stay in memory."""
    tops = defaultdict(list)
    for run in runs:
        for topic in run.topics:
            rows = run.rows(topic)
            tops[topic].append(
                (run.documents[rows][:CUTOFF].copy(), run.scores[rows][:CUTOFF].copy())
            )
    if all(len(lists) < 2 for lists in tops.values()):
        raise InputError("Hardness is how far runs disagree. Give two or more that share a topic.")
    hardness = {}
    for topic in sort_topics(tops):
        lists = [Ranking(decode_ids(ids), scores) for ids, scores in tops[topic]]
        rankings = TopicRankings.from_rankings(lists)
        hardness[topic] = topic_hardness(rankings.pool(rankings.documents))
    return hardness


def divergence_among(pool: Pool, groups: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The hardness as each group of runs sees it. `groups` is groups by runs.

    A run that omits the topic has no opinion on it, and is left out.
    """
    distributions = _distributions(pool)
    shares = _normalise(groups * distributions.any(axis=1))
    divergence = _entropy(shares @ distributions) - shares @ _entropy(distributions)
    # Runs that agree must give 0 exactly, not the rounding error of a difference.
    return np.maximum(divergence.round(12), 0) + 0.0


def _distributions(pool: Pool) -> NDArray[np.float64]:
    """Each run's top ranks, as a distribution over the documents that any run puts there."""
    ranks = np.where(pool.ranks <= min(CUTOFF, pool.depth), pool.ranks, 0)
    ranks = ranks[:, ranks.any(axis=0)]
    lengths = ranks.max(axis=1, initial=0, keepdims=True)
    return _normalise(_WEIGHTS[lengths, ranks])


def _normalise(rows: NDArray) -> NDArray[np.float64]:
    totals = rows.sum(axis=1, keepdims=True)
    return rows / np.where(totals > 0, totals, 1)


def _entropy(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return -np.sum(rows * np.log(rows, out=np.zeros_like(rows), where=rows > 0), axis=1)
