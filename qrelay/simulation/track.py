"""A judged track, laid out as a campaign would pool it."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.machine_labels import attach_labels
from qrelay.data.pools import DEFAULT_DEPTH, Pool
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.rankings import TopicRankings, gather_rankings
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.wording import name_some


class Track(NamedTuple):
    """A fully judged track. Held-out runs come last, as do the documents that only they pool."""

    run_names: list[str]
    held_out: int
    # Fully judged. Topics with an empty pool score 0 for every run, and are only counted.
    topics: list[TopicState]
    topic_count: int


def load_track(
    qrels: Qrels,
    runs: Iterable[Run],
    *,
    min_grade: int = 1,
    depth: int = DEFAULT_DEPTH,
    machine_labels: Mapping[str, Mapping[str, float]] | None = None,
    held_out: Collection[str] = (),
) -> Track:
    """Pool a judged track. The candidates are the pooled documents that the qrels list."""
    if qrels.kind in (QrelsKind.PRELS, QrelsKind.STRATIFIED, QrelsKind.PROBABILITIES):
        raise InputError(f"A replay needs a fully judged track, not {qrels.kind}. Give it qrels.")
    grades = qrels.ad_hoc("highest").grades
    with gather_rankings(runs, list(grades)) as gathered:
        rows = _held_out_last(gathered.run_names, held_out)
        names = [gathered.run_names[row] for row in rows]
        pooling = len(rows) - len(set(held_out))
        pools = {t: _pool(rankings, grades[t], depth, rows, pooling) for t, rankings in gathered}
    topics = [
        TopicState(topic, pool, _list_grades(pool, grades[topic]), min_grade)
        for topic, pool in pools.items()
        if len(pool)
    ]
    if not topics:
        raise InputError("The qrels list none of the runs' documents. Make the document ids agree.")
    if machine_labels is not None:
        topics = attach_labels(topics, machine_labels)
    return Track(names, len(rows) - pooling, topics, len(grades))


def pooled_by(ranks: NDArray[np.uint16], depth: int) -> NDArray[np.bool_]:
    return np.any((ranks > 0) & (ranks <= depth), axis=0)


def _held_out_last(names: list[str], held_out: Collection[str]) -> list[int]:
    if unknown := sorted(set(held_out) - set(names)):
        raise InputError(
            f"There is no run {name_some(unknown)} to hold out. The runs are {name_some(names)}."
        )
    if set(held_out) == set(names):
        raise InputError("Every run is held out. Leave at least one to make the pool.")
    return sorted(range(len(names)), key=lambda row: names[row] in held_out)


def _pool(
    rankings: TopicRankings, listed: Collection[str], depth: int, rows: list[int], pooling: int
) -> Pool:
    """Build a pool, in the order that it would have without the held-out runs."""
    documents = sorted(document for document in rankings.candidates(depth) if document in listed)
    ranks = rankings.pool(documents, depth).ranks[rows]
    best = ranks[:pooling].min(axis=0, where=ranks[:pooling] > 0, initial=depth + 1)
    order = np.argsort(best, kind="stable")
    return Pool(tuple(documents[place] for place in order), ranks.take(order, axis=1), depth)


def _list_grades(pool: Pool, grades: Mapping[str, int]) -> NDArray[np.int16]:
    """List the pool's grades. A negative one, which marks junk in some tracks, becomes 0."""
    return np.array([max(grades[document], 0) for document in pool.documents], np.int16)
