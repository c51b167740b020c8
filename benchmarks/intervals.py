"""The coverage of the relevance model's 95% intervals, by kind of campaign and by measure.

python -m benchmarks.intervals [--draws N]
"""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.campaigns import KINDS, Kind, group_tracks, replay_kinds
from benchmarks.folds import fitted_without
from benchmarks.real_tracks import collections_option
from qrelay.simulation.outcome import ROUNDING

# Campaigns for the measures that no constant was fitted on.
OTHER_KINDS = {
    f"12 runs, {measure}": Kind(12, 100, measure, "adaptive", 8)
    for measure in ("RR", "R@100", "ERR@20", "RBP")
}
# The fit of the constants uses lower seeds.
FIRST_SEED = 100


@click.command()
@collections_option
@click.option("--draws", default=2, help="Random choices of each track's runs and topics.")
def main(collections: Path, draws: int) -> None:
    """Cells are coverage / mean half-width / RMSE."""
    groups = group_tracks(collections)
    kinds = KINDS | OTHER_KINDS
    rows = defaultdict(list)
    for group, track in [(group, track) for group, tracks in groups.items() for track in tracks]:
        parameters = fitted_without(track.name)
        for campaign in replay_kinds(track, group, parameters, kinds, draws, FIRST_SEED):
            found = campaign.estimate(parameters.relevance)
            covered = (found.low - ROUNDING <= campaign.truth) & (
                campaign.truth <= found.high + ROUNDING
            )
            columns = [covered, (found.high - found.low) / 2, (found.value - campaign.truth) ** 2]
            rows[campaign.kind, group].append(np.mean(columns, axis=1))
    print(
        "| Campaign | Judgments per topic | Usual tracks | Thinning tracks |\n" + "|---" * 4 + "|"
    )
    for name, kind in kinds.items():
        means = (np.mean(rows[name, group], axis=0) for group in groups)
        cells = (f"{share:.0%} / {half:.3f} / {square**0.5:.3f} |" for share, half, square in means)
        print(f"| {name} | {kind.budget} |", *cells)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
