"""Judged tracks for replays: each a folder with qrels.txt, and runs/ or texts to make runs of."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path

import click
import numpy as np

from qrelay.baselines.rankers import RANKERS
from qrelay.baselines.runs import Baseline
from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.data.qrels import ByPair, Qrels
from qrelay.data.runs import Run
from qrelay.formats import read_documents, read_machine_labels, read_qrels, read_runs, read_topics
from qrelay.simulation import Track, load_track

MOST_RUNS, MOST_TOPICS = 40, 40

collections_option = click.option(
    "--collections",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="QRELAY_COLLECTIONS",
    required=True,
)
wide_option = click.option(
    "--wide", is_flag=True, help="Pool all that the runs retrieve; what has no grade counts as 0."
)


@dataclass(frozen=True)
class RealTrack:
    """A collection's folder, and the least grade that counts as relevant."""

    folder: Path
    min_grade: int = 1

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def grades(self) -> ByPair[int]:
        return _read_grades(self.folder)

    @property
    def runs(self) -> list[Run]:
        return _read_runs(self.folder)

    def with_top_grade(self) -> "RealTrack":
        """Count only the highest grade as relevant, so that relevance thins out quickly."""
        return replace(self, min_grade=max(max(by.values()) for by in self.grades.values()))

    def draw_runs(self, rng: np.random.Generator, count: int = MOST_RUNS) -> list[Run]:
        return [self.runs[row] for row in sorted(rng.permutation(len(self.runs))[:count])]

    def lay_out(
        self,
        runs: Sequence[Run],
        rng: np.random.Generator,
        *,
        wide: bool = False,
        labels: str | None = None,
        held_out: Collection[str] = (),
        depth: int = DEFAULT_DEPTH,
        topic_count: int = MOST_TOPICS,
    ) -> Track:
        """Load the track with these runs, cut to `depth`, on a random sample of its topics."""
        topics = rng.permutation(list(self.grades))[:topic_count].tolist()
        runs = [_cut(run, topics, depth) for run in runs]
        # Runs that were made here had no say in the qrels, so all that they retrieve is pooled.
        wide |= not (self.folder / "runs").exists()
        grades = {t: (_retrieved(runs, t) if wide else {}) | self.grades[t] for t in topics}
        machine = read_machine_labels(self.folder / "machine-labels" / labels) if labels else None
        return load_track(
            Qrels(grades), runs, min_grade=self.min_grade, machine_labels=machine, held_out=held_out
        )


def find_tracks(collections: Path, holding: str = "runs") -> list[RealTrack]:
    """Find the tracks with many submitted runs, which have a min-grade file."""
    markers = sorted(collections.glob("*/min-grade"))
    return [
        RealTrack(marker.parent, int(marker.read_text()))
        for marker in markers
        if (marker.parent / holding).exists()
    ]


def find_baseline_tracks(collections: Path) -> list[RealTrack]:
    """Find the other judged collections, which have a few baseline runs or none."""
    folders = [qrels.parent for qrels in sorted(collections.glob("*/qrels.txt"))]
    return [RealTrack(folder) for folder in folders if not (folder / "min-grade").exists()]


@cache
def _read_grades(folder: Path) -> ByPair[int]:
    return read_qrels(folder / "qrels.txt").grades


@cache
def _read_runs(folder: Path) -> list[Run]:
    """Read the runs, or make one with each ranker, with and without stemming, on two fields."""
    if (folder / "runs").exists():
        return list(read_runs([folder / "runs"]))
    documents = list(read_documents(folder.glob("docs.*")))
    queries = {topic.id: topic.query for topic in read_topics(next(folder.glob("topics.*")))}
    return [
        Baseline(f"{name}-{language}-{field}", RANKERS[name](), language, DEFAULT_DEPTH).run(
            [(document.id, getattr(document, field)) for document in documents], queries
        )
        for name, language, field in product(RANKERS, ("english", None), ("text", "title"))
    ]


def _cut(run: Run, topics: Sequence[str], depth: int) -> Run:
    lists = {topic: run.ranking(topic).documents[:depth] for topic in topics}
    scores = {t: {d: -place for place, d in enumerate(listed)} for t, listed in lists.items()}
    return Run.from_scores(run.name, scores)


def _retrieved(runs: Sequence[Run], topic: str) -> dict[str, int]:
    return {document: 0 for run in runs for document in run.ranking(topic).documents}
