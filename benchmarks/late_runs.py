"""How fairly the adaptive strategy scores runs that had no say in what was judged.

python -m benchmarks.late_runs [--wide] [--teams N] [--budget N]
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.campaigns import replay_top_up
from benchmarks.real_tracks import RealTrack, collections_option, find_tracks, wide_option
from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.formats import read_runs
from qrelay.simulation import Track, replay
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import Adaptive

# As a share of the judgments already made.
TOP_UP = 0.25


def leave_out_teams(real: RealTrack, count: int, wide: bool) -> Iterator[Track]:
    with (real.folder / "teams.tsv").open() as lines:
        teams = {row["run"]: row["team"] for row in csv.DictReader(lines, delimiter="\t")}
    rng = np.random.default_rng(0)
    runs = real.draw_runs(rng)
    for team in rng.permutation(sorted({teams[run.name] for run in runs}))[:count]:
        held_out = [run.name for run in runs if teams[run.name] == team]
        yield real.lay_out(runs, rng, wide=wide, held_out=held_out)


def add_later_systems(real: RealTrack, count: int, wide: bool) -> Iterator[Track]:
    rng = np.random.default_rng(0)
    for path in rng.permutation(sorted(map(str, real.folder.glob("late-runs/*"))))[:count]:
        (late,) = read_runs([Path(path)])
        yield real.lay_out([*real.draw_runs(rng), late], rng, wide=wide, held_out=[late.name])


def assess(track: Track, topics: list[TopicState], estimator: str = "model") -> np.ndarray:
    """Give each held-out run's error, interval half-width, and whether that covers the truth."""
    truth = ESTIMATORS["judged"].estimate(track.topics).value
    value, low, high, *_ = ESTIMATORS[estimator].estimate(topics)
    columns = [value - truth, (high - low) / 2, (low <= truth) & (truth <= high)]
    return np.transpose(columns)[-track.held_out :]


@click.command()
@collections_option
@wide_option
@click.option("--teams", default=4, help="Teams, and later systems, to try for each track.")
@click.option("--budget", default=16, help="Judgments per topic.")
def main(collections: Path, wide: bool, teams: int, budget: int) -> None:
    rows = defaultdict(list)
    cases = {"A team left out": leave_out_teams, "A later system": add_later_systems}
    for real in find_tracks(collections):
        for case, make_tracks in cases.items():
            for track in make_tracks(real, teams, wide):
                topics = replay(track, STRATEGIES["adaptive"], budget)
                more = replay_top_up(
                    track, Adaptive(), topics, round(TOP_UP * budget * len(topics))
                )
                rows[case, "unjudged as 0"].extend(assess(track, topics, "judged"))
                rows[case, "model"].extend(assess(track, topics))
                rows[case, "model, after a top-up"].extend(assess(track, more))
    print("| Case | Scored by | Runs | Bias | RMSE | Half-width | Coverage |\n" + "|---" * 7 + "|")
    for (case, scorer), runs in rows.items():
        error, half_width, covered = np.transpose(runs)
        print(
            f"| {case} | {scorer} | {len(runs)} | {error.mean():+.3f} "
            f"| {np.sqrt(np.mean(error**2)):.3f} | {half_width.mean():.3f} | {covered.mean():.0%} |"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
