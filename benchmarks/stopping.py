"""Is the stop signal right as often as it claims, for an organiser who keeps looking?

python -m benchmarks.stopping [--collections FOLDER] [--repeats N]
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.sampling import Folder, load_pools
from qrelay.analysis.correlation import kendall_tau
from qrelay.analysis.stopping import EQUIVALENT_TAU, stop_signal
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.estimate import Estimate
from qrelay.simulation import Track
from qrelay.simulation.replay import replay
from qrelay.strategies import STRATEGIES

# Each strategy's targets straddle the point where its ranking becomes good enough.
TARGETS = {"adaptive": (8, 16, 32), "statap": (32, 64, 128)}
TOPICS_BETWEEN_LOOKS = 5
CONFIDENCES = (0.8, 0.95)


class Look(NamedTuple):
    chance: float
    is_right: bool


def watch(track: Track, strategy: str, target: int, seed: int) -> Iterator[tuple[Estimate, list]]:
    """The estimate every few topics, and the scores that those topics give when fully judged."""
    truth = ESTIMATORS["judged"].estimate(track.topics).by_topic
    row = {topic.topic: number for number, topic in enumerate(track.topics)}
    topics = replay(track, STRATEGIES[strategy], target, seed=seed)
    estimator = ESTIMATORS[STRATEGIES[strategy].estimators[0]]
    for count in range(TOPICS_BETWEEN_LOOKS, len(topics) + 1, TOPICS_BETWEEN_LOOKS):
        rows = [row[topic.topic] for topic in topics[:count]]
        yield estimator.estimate(topics[:count]), truth[rows].mean(axis=0)


def watch_fresh_topics(track: Track, seed: int) -> Iterator[tuple[Estimate, list]]:
    """Fully judged topics drawn with replacement, so that the track's own ranking is the truth."""
    whole = ESTIMATORS["judged"].estimate(track.topics)
    drawn = np.random.default_rng(seed).choice(whole.by_topic, 320)
    for count in (10, 20, 40, 80, 160, 320):
        yield whole._replace(value=drawn[:count].mean(axis=0), by_topic=drawn[:count]), whole.value


def judge(doubt: str, estimates: Iterator[tuple[Estimate, list]]) -> list[Look]:
    return [
        Look(
            getattr(stop_signal(estimate), doubt).probability,
            kendall_tau(estimate.value.round(12), np.round(truth, 12)) >= EQUIVALENT_TAU,
        )
        for estimate, truth in estimates
    ]


def describe(campaigns: list[list[Look]]) -> list[str]:
    chances, rights = np.concatenate(campaigns).T
    cells = [f"{len(chances)}", f"{chances.mean():.0%}", f"{rights.mean():.0%}"]
    for confidence in CONFIDENCES:
        signals = (
            [right for chance, right in looks if chance >= confidence] for looks in campaigns
        )
        stops = [rights[0] for rights in signals if rights]
        cells.append(f"{sum(stops)} of {len(stops)}")
    return cells


@click.command()
@click.option("--collections", type=Folder, envvar="QRELAY_COLLECTIONS", required=True)
@click.option("--repeats", default=1, help="Seeds for adaptive; the rest get five times more.")
@click.option("--pool", type=click.Choice(["judged", "wide"]), default="judged")
def main(collections: Path, repeats: int, pool: str) -> None:
    campaigns = defaultdict(list)
    for folder in sorted(path.parent for path in collections.glob("*/teams.tsv")):
        track = next(track for name, track in load_pools(folder) if name == pool)
        for strategy, targets in TARGETS.items():
            for seed in range(repeats if strategy == "adaptive" else 5 * repeats):
                for target in targets:
                    looks = judge("unjudged", watch(track, strategy, target, seed))
                    campaigns[f"unjudged documents, {strategy}"].append(looks)
        for seed in range(5 * repeats):
            campaigns["choice of topics"].append(judge("topics", watch_fresh_topics(track, seed)))
    stops = " | ".join(f"first stop at {confidence:.0%} right" for confidence in CONFIDENCES)
    print(f"| doubt | looks | mean chance claimed | came true | {stops} |")
    print("|---|---|---|---|---|---|")
    for name, watched in campaigns.items():
        print("|", " | ".join([name, *describe(watched)]), "|")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
