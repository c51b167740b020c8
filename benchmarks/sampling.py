"""How often the intervals of statap, million-query and mtc hold the truth, on real tracks.

python -m benchmarks.sampling [--collections FOLDER] [--repeats N] [--strategy S]
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.data.qrels import Qrels
from qrelay.formats import read_qrels, read_runs
from qrelay.simulation import Track, load_track, simulate

BUDGETS = (8, 16, 32, 64)
MOST_RUNS, MOST_TOPICS = 40, 40
Folder = click.Path(exists=True, file_okay=False, path_type=Path)


def load_pools(folder: Path) -> Iterator[tuple[str, Track]]:
    """The documents that the track judged; then all that the runs retrieve, the rest as 0."""
    grades = dict(list(read_qrels(folder / "qrels.txt").grades.items())[:MOST_TOPICS])
    paths = sorted((folder / "runs").iterdir())
    runs = list(read_runs(paths[:: -(-len(paths) // MOST_RUNS)]))
    min_grade = int((folder / "min-grade").read_text())
    wide = {
        topic: {d: 0 for run in runs for d in run.ranking(topic).documents[:DEFAULT_DEPTH]} | judged
        for topic, judged in grades.items()
    }
    yield "judged", load_track(Qrels(grades), runs, min_grade=min_grade)
    yield "wide", load_track(Qrels(wide), runs, min_grade=min_grade)


@click.command()
@click.option("--collections", type=Folder, envvar="QRELAY_COLLECTIONS", required=True)
@click.option("--repeats", default=1, help="Seeds for million-query; statap gets 5 for each.")
@click.option("--strategy", "only", type=click.Choice(["statap", "million-query", "mtc"]))
def main(collections: Path, repeats: int, only: str | None) -> None:
    seeds = {"statap": 5 * repeats, "million-query": repeats, "mtc": 1}
    if only:
        seeds = {only: seeds[only]}
    rows = defaultdict(list)
    for marker in sorted(collections.glob("*/min-grade")):
        for pools, track in load_pools(marker.parent):
            for strategy, count in seeds.items():
                for budget in BUDGETS:
                    outcomes = [simulate(track, strategy, budget, seed=s) for s in range(count)]
                    mean = np.mean([outcome.accuracy() for outcome in outcomes], axis=0)
                    rows[strategy, pools, budget].append(mean)
    print(
        "| Strategy | Pools | Judgments per topic | tau | RMSE | Bias | Half-width "
        "| Coverage | Worst track |"
    )
    print("|---" * 9 + "|")
    for (strategy, pools, budget), tracks in sorted(rows.items()):
        tau, _, rmse, bias, coverage, half_width = np.transpose(tracks)
        print(
            f"| {strategy} | {pools} | {budget} | {tau.mean():.2f} | {rmse.mean():.3f} "
            f"| {bias.mean():+.3f} | {half_width.mean():.3f} | {coverage.mean():.0%} "
            f"| {coverage.min():.0%} |"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
