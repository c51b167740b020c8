"""Check the calibration of the stop signal under optional stopping.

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
TOPICS_BETWEEN_CHECKS = 5
CONFIDENCES = (0.8, 0.95)


class Check(NamedTuple):
    """One interim check: the claimed probability, and whether the claim was true."""

    probability: float
    is_correct: bool


def simulate_judging(
    track: Track, strategy: str, target: int, seed: int
) -> Iterator[tuple[Estimate, list]]:
    """Yield the estimate every few topics, with the true scores on those topics."""
    truth = ESTIMATORS["judged"].estimate(track.topics).by_topic
    row = {topic.topic: number for number, topic in enumerate(track.topics)}
    topics = replay(track, STRATEGIES[strategy], target, seed=seed)
    estimator = ESTIMATORS[STRATEGIES[strategy].estimators[0]]
    for count in range(TOPICS_BETWEEN_CHECKS, len(topics) + 1, TOPICS_BETWEEN_CHECKS):
        rows = [row[topic.topic] for topic in topics[:count]]
        found = estimator.estimate(topics[:count])
        yield found._replace(by_topic=found.by_topic[found.is_scored]), truth[rows].mean(axis=0)


def simulate_topic_sampling(track: Track, seed: int) -> Iterator[tuple[Estimate, list]]:
    """Yield estimates from topics drawn with replacement, with the track's scores as the truth."""
    whole = ESTIMATORS["judged"].estimate(track.topics)
    drawn = np.random.default_rng(seed).choice(whole.by_topic, 320)
    for count in (10, 20, 40, 80, 160, 320):
        yield whole._replace(value=drawn[:count].mean(axis=0), by_topic=drawn[:count]), whole.value


def check_signals(uncertainty: str, estimates: Iterator[tuple[Estimate, list]]) -> list[Check]:
    return [
        Check(
            getattr(stop_signal(estimate), uncertainty).probability,
            kendall_tau(estimate.value.round(12), np.round(truth, 12)) >= EQUIVALENT_TAU,
        )
        for estimate, truth in estimates
    ]


def describe(campaigns: list[list[Check]]) -> list[str]:
    probabilities, outcomes = np.concatenate(campaigns).T
    cells = [f"{len(probabilities)}", f"{probabilities.mean():.0%}", f"{outcomes.mean():.0%}"]
    for confidence in CONFIDENCES:
        signals = (
            [is_correct for probability, is_correct in checks if probability >= confidence]
            for checks in campaigns
        )
        stops = [outcomes[0] for outcomes in signals if outcomes]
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
                    checks = check_signals(
                        "unjudged", simulate_judging(track, strategy, target, seed)
                    )
                    campaigns[f"unjudged documents, {strategy}"].append(checks)
        for seed in range(5 * repeats):
            campaigns["topic sampling"].append(
                check_signals("topics", simulate_topic_sampling(track, seed))
            )
    stops = " | ".join(f"first stop at {confidence:.0%} correct" for confidence in CONFIDENCES)
    print(f"| uncertainty | checks | mean probability | observed frequency | {stops} |")
    print("|---|---|---|---|---|---|")
    for name, simulated in campaigns.items():
        print("|", " | ".join([name, *describe(simulated)]), "|")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
