"""The picks that MTC would have made on a sampled topic, given the grades as they stand."""

from collections import deque
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.samples import Sample
from qrelay.data.topic_state import TopicState
from qrelay.strategies.mtc import Stakes
from qrelay.strategies.plans import LEVELS

TOPICS_REMEMBERED = 32


class Bookmark(NamedTuple):
    """A replay part of the way, so that the next pick need not begin it again."""

    documents: list[int]
    grades: NDArray[np.int16]
    stakes: Stakes


def replay_greedy(topic: TopicState, sample: Sample, lookahead: int) -> tuple[list[int], list[int]]:
    """The picks that have a grade, and those that would come next."""
    opening = _opening(topic, sample)
    bookmarks = _bookmarks(_fingerprint(opening, sample)) if topic.remaining else deque()
    documents, stakes = _resume(topic, opening, bookmarks)
    picks = [document for document in documents if topic.grades[document] >= 0]
    # A plan's latest answers are only supposed, so the bookmark goes before the first of them.
    latest, is_marked = topic.asked[-LEVELS:], not topic.remaining
    while len(picks) < sample.greedy and (best := stakes.best()):
        grade = topic.grades[best[0]]
        if not is_marked and (grade == UNJUDGED or best[0] in latest):
            bookmarks.append(Bookmark(documents.copy(), topic.grades[documents], stakes.copy()))
            is_marked = True
        if grade == UNJUDGED:
            return picks, stakes.best(lookahead)
        for document in np.flatnonzero(with_duplicates(topic, best)[: len(opening.pool)]).tolist():
            stakes.record(document, relevant=grade >= topic.min_grade)
        documents += best
        if grade >= 0:
            picks += best
    return picks, []


def _opening(topic: TopicState, sample: Sample) -> TopicState:
    """MTC sees only imported grades and its own, so its picks owe nothing to the sample."""
    runs, size = sample.frame
    pool = Pool(topic.pool.documents[:size], topic.pool.ranks[:runs, :size], topic.pool.depth)
    answered = with_duplicates(topic, list(topic.asked))
    return replace(topic, pool=pool, grades=np.where(answered, UNJUDGED, topic.grades)[:size])


def _fingerprint(opening: TopicState, sample: Sample) -> bytes:
    """Of all that decides the picks, but for the answers to them."""
    pool = opening.pool
    digest = sha256(f"{pool.ranks.shape} {pool.depth} {opening.min_grade} {sample.greedy}".encode())
    for array in (pool.ranks, opening.grades, opening.duplicates):
        digest.update(b"" if array is None else array.tobytes())
    return digest.digest()


@lru_cache(TOPICS_REMEMBERED)
def _bookmarks(fingerprint: bytes) -> deque[Bookmark]:
    return deque(maxlen=1)


def _resume(
    topic: TopicState, opening: TopicState, bookmarks: deque[Bookmark]
) -> tuple[list[int], Stakes]:
    for documents, grades, stakes in bookmarks.copy():
        if np.array_equal(topic.grades[documents], grades):
            return documents.copy(), stakes.copy()
    return [], Stakes(opening)


def with_duplicates(topic: TopicState, documents: list[int]) -> NDArray[np.bool_]:
    if topic.duplicates is not None:
        return np.isin(topic.duplicates, topic.duplicates[documents])
    marked = np.zeros(len(topic.pool), bool)
    marked[documents] = True
    return marked
