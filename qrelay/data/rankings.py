"""Regrouping runs by topic, so that each topic holds every run's list."""

import io
import tempfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH, Pool
from qrelay.data.runs import Ranking, Run
from qrelay.data.topics import match_topics


@dataclass(frozen=True, eq=False)
class TopicRankings:
    """Every run's list for one topic, down to rank 1,000, concatenated."""

    documents: list[str]
    # Run i has entries bounds[i] to bounds[i + 1].
    bounds: NDArray[np.intp]
    # Each entry's place in `documents`.
    places: NDArray[np.unsignedinteger]
    scores: NDArray[np.float64]

    @classmethod
    def from_rankings(cls, rankings: Sequence[Ranking]) -> Self:
        lists = [ranking.documents[:DEEPEST_RANK] for ranking in rankings]
        entries = list(chain.from_iterable(lists))
        documents = sorted(set(entries))
        place_of = dict(zip(documents, range(len(documents)), strict=True))
        return cls(
            documents,
            np.cumsum([0, *map(len, lists)]),
            np.fromiter(map(place_of.get, entries), np.min_scalar_type(len(documents))),
            np.concatenate([[], *(ranking.scores[:DEEPEST_RANK] for ranking in rankings)]),
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def ranking(self, run_index: int) -> Ranking:
        entries = slice(self.bounds[run_index], self.bounds[run_index + 1])
        documents = [self.documents[place] for place in self.places[entries].tolist()]
        return Ranking(documents, self.scores[entries])

    def candidates(self, depth: int = DEFAULT_DEPTH) -> list[str]:
        """List the documents in some run's top `depth`, by their best rank and then by id."""
        best = np.full(len(self.documents), depth + 1)
        np.minimum.at(best, self.places, self._ranks())
        order = np.argsort(best, kind="stable")[: np.count_nonzero(best <= depth)]
        return [self.documents[place] for place in order.tolist()]

    def pool(self, documents: Sequence[str], depth: int = DEFAULT_DEPTH) -> Pool:
        """Build the pool of these documents, which no run need have retrieved."""
        ranks = np.zeros((len(self), len(self.documents) + 1), np.uint16)
        ranks[np.repeat(np.arange(len(self)), np.diff(self.bounds)), self.places] = self._ranks()
        place_of = dict(zip(self.documents, range(len(self.documents)), strict=True))
        columns = np.array([place_of.get(document, -1) for document in documents], np.intp)
        return Pool(tuple(documents), ranks.take(columns, axis=1), depth)

    def to_bytes(self) -> bytes:
        ids = np.frombuffer(zlib.compress("\n".join(self.documents).encode(), 1), np.uint8)
        stream = io.BytesIO()
        for array in (ids, self.bounds, self.places, self.scores):
            np.save(stream, array, allow_pickle=False)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        stream = io.BytesIO(data)
        ids, bounds, places, scores = (np.load(stream) for _ in range(4))
        return cls(_split_ids(zlib.decompress(ids)), bounds, places, scores)

    def _ranks(self) -> NDArray[np.intp]:
        starts = np.repeat(self.bounds[:-1], np.diff(self.bounds))
        return np.arange(1, len(self.places) + 1) - starts


class GatheredRankings:
    """Runs spilled to a temporary file and read back by topic, so that memory stays flat."""

    def __init__(self, topics: Sequence[str]) -> None:
        self.topics = list(topics)
        self.run_names: list[str] = []
        self._spill = tempfile.TemporaryFile()  # noqa: SIM115 - closed by __exit__
        # For each run and topic: where its list starts, and the sizes of its scores and ids.
        self._extents: list[NDArray[np.int64]] = []
        # For each topic, how many runs spell its id in each way.
        self._spellings: list[Counter[str]] = [Counter() for _ in topics]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._spill.close()

    def __len__(self) -> int:
        return len(self.topics)

    def __iter__(self) -> Iterator[tuple[str, TopicRankings]]:
        for index, topic in enumerate(self.topics):
            rankings = [self._load(*extents[index].tolist()) for extents in self._extents]
            yield topic, TopicRankings.from_rankings(rankings)

    def add(self, run: Run) -> None:
        spellings = {topic: topic for topic in run.topics} | match_topics(self.topics, run.topics)
        for topic, counts in zip(self.topics, self._spellings, strict=True):
            if topic in spellings:
                counts[spellings[topic]] += 1
        run = run.with_topic_ids(self.topics)
        run.require_shared_topic(self.topics, "the topics")
        self._spill.seek(0, io.SEEK_END)
        self._extents.append(np.array([self._store(run, topic) for topic in self.topics]))
        self.run_names.append(run.name)

    def adopt_run_spellings(self, except_for: Collection[str] = ()) -> None:
        """Spell each topic as most runs do.

        trec_eval matches ids as text, so qrels must have the runs' spelling. It cannot read an id
        with a space, so any other is preferred.
        """

        def choose(topic: str, counts: Counter[str]) -> str:
            if not counts or topic in except_for:
                return topic
            return max(counts, key=lambda id_: (" " not in id_, counts[id_], id_ == topic))

        chosen = list(map(choose, self.topics, self._spellings))
        # Runs may disagree in such a way that two topics would get one id.
        if len(set(chosen)) == len(chosen):
            self.topics = chosen

    def _store(self, run: Run, topic: str) -> tuple[int, int, int]:
        rows = run.rows(topic)
        return (
            self._spill.tell(),
            self._spill.write(run.scores[rows][:DEEPEST_RANK].tobytes()),
            self._spill.write(b"\n".join(run.documents[rows][:DEEPEST_RANK].tolist())),
        )

    def _load(self, start: int, scores_size: int, ids_size: int) -> Ranking:
        self._spill.seek(start)
        scores = np.frombuffer(self._spill.read(scores_size))
        return Ranking(_split_ids(self._spill.read(ids_size)), scores)


def gather_rankings(runs: Iterable[Run], topics: Sequence[str]) -> GatheredRankings:
    """Read every run now. Use the result in a `with` block, and iterate over it at will."""
    gathered = GatheredRankings(topics)
    try:
        for run in runs:
            gathered.add(run)
            del run  # Or it would stay in memory while the next is read.
    except BaseException:
        gathered.__exit__()
        raise
    return gathered


def _split_ids(data: bytes) -> list[str]:
    return data.decode().split("\n") if data else []
