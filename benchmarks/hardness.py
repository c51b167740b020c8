"""Measure how well hardness predicts low AP on real tracks, and its CPU time on a large one.

python -m benchmarks.hardness [--collections FOLDER]
"""

import time
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.sampling import Folder
from qrelay.analysis.hardness import topic_hardness
from qrelay.analysis.hardness_study import GROUP_SIZES, study_hardness
from qrelay.data.pools import DEFAULT_DEPTH, Pool
from qrelay.data.rankings import gather_rankings
from qrelay.estimators import ESTIMATORS
from qrelay.formats import read_qrels, read_runs
from qrelay.simulation import load_track


def correlate(folder: Path) -> list[str]:
    qrels, runs = read_qrels(folder / "qrels.txt"), list(read_runs([folder / "runs"]))
    track = load_track(qrels, runs, min_grade=int((folder / "min-grade").read_text()))
    scores = ESTIMATORS["judged"].estimate(track.topics, f"AP@{DEFAULT_DEPTH}").by_topic
    # Hardness is predicted before any judging, so these pools must not depend on the qrels.
    with gather_rankings(runs, [topic.topic for topic in track.topics]) as gathered:
        pools = (rankings.pool(rankings.candidates()) for _, rankings in gathered)
        study = study_hardness(pools, scores, np.random.default_rng(0))
    cells = {(c.runs, c.against): f"{c.rho:.2f} / {c.tau:.2f}" for c in study.correlations}
    fewer = [cells.get((size, "mean"), "") for size in GROUP_SIZES]
    return [*fewer, *(cells[len(runs), against] for against in ("mean", "median", "median run"))]


def time_large_track(topics: int = 1000, runs: int = 100, documents: int = 3000) -> None:
    rng = np.random.default_rng(0)
    order = np.argsort(np.log1p(np.arange(documents)) + rng.normal(0, 2, (runs, documents)))
    pool = Pool(tuple(map(str, range(documents))), np.argsort(order).astype(np.uint16) + 1)
    start = time.process_time()
    for _ in range(topics):
        topic_hardness(pool)
    middle = time.process_time()
    study_hardness([pool] * topics, rng.random((topics, runs)), rng)
    print(
        f"\n{topics:,} topics of {runs} runs, in CPU time: {middle - start:.1f} s for hardness, "
        f"{time.process_time() - middle:.1f} s for the study."
    )


@click.command()
@click.option("--collections", type=Folder, envvar="QRELAY_COLLECTIONS", required=True)
def main(collections: Path) -> None:
    print("| Track | 2 runs | 5 | 10 | 20 | All | All, median AP | All, median run's AP |")
    print("|---" * 8 + "|")
    for marker in sorted(collections.glob("*/min-grade")):
        print("|", " | ".join([marker.parent.name, *correlate(marker.parent)]), "|")
    time_large_track()


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
