"""Judged TREC tracks for replays: each a folder with qrels.txt, min-grade and runs/."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

import click
import numpy as np

from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.formats import read_machine_labels, read_qrels, read_runs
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


class RealTrack:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.grades = read_qrels(folder / "qrels.txt").grades
        self.min_grade = int((folder / "min-grade").read_text())

    @cached_property
    def runs(self) -> list[Run]:
        return list(read_runs([self.folder / "runs"]))

    def draw_runs(self, rng: np.random.Generator) -> list[Run]:
        return [self.runs[row] for row in sorted(rng.permutation(len(self.runs))[:MOST_RUNS])]

    def lay_out(
        self,
        runs: Sequence[Run],
        rng: np.random.Generator,
        *,
        wide: bool = False,
        labels: str | None = None,
        held_out: Collection[str] = (),
    ) -> Track:
        """Load the track with these runs, on a random sample of its topics."""
        topics = rng.permutation(list(self.grades))[:MOST_TOPICS].tolist()
        grades = {t: (_retrieved(runs, t) if wide else {}) | self.grades[t] for t in topics}
        machine = read_machine_labels(self.folder / "machine-labels" / labels) if labels else None
        return load_track(
            Qrels(grades), runs, min_grade=self.min_grade, machine_labels=machine, held_out=held_out
        )


def find_tracks(collections: Path, holding: str = "runs") -> list[RealTrack]:
    folders = [marker.parent for marker in sorted(collections.glob("*/min-grade"))]
    return [RealTrack(folder) for folder in folders if (folder / holding).exists()]


def _retrieved(runs: Sequence[Run], topic: str) -> dict[str, int]:
    return {
        document: 0 for run in runs for document in run.ranking(topic).documents[:DEFAULT_DEPTH]
    }
