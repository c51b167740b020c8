"""Compare the recommended allocation with the cheapest one, found by simulating each target.

python -m benchmarks.planning [--collections FOLDER] [--repeats N] [NAME...]
"""

from pathlib import Path

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.sampling import Folder, load_pools
from qrelay.analysis.correlation import kendall_tau
from qrelay.analysis.planning import (
    PUBLISHED_TIMINGS,
    TARGETS,
    Variances,
    measure_variances,
    plan_judging,
    typical_variances,
)
from qrelay.analysis.reliability import assess_reliability, variance_components
from qrelay.estimators import ESTIMATORS
from qrelay.simulation import Track
from qrelay.simulation.replay import replay
from qrelay.strategies import STRATEGIES

# statAP is quick to replay, and noisy.
SEEDS = {"adaptive": 1, "statap": 25}
TOPIC_COUNTS = np.geomspace(5, 5000, 25).astype(int)


def compute_mean_tau(scores: np.ndarray, truth: np.ndarray, count: int) -> float:
    """Compute the mean tau with the true ranking, over bootstrap samples of `count` topics."""
    times = np.random.default_rng(0).multinomial(count, np.full(len(scores), 1 / len(scores)), 200)
    return float(kendall_tau((times @ scores).round(9), truth.mean(axis=0).round(12)).mean())


def estimate_hours(goal: float, scores: np.ndarray, truth: np.ndarray, target: int) -> float:
    taus = np.maximum.accumulate([compute_mean_tau(scores, truth, count) for count in TOPIC_COUNTS])
    topics = np.exp(np.interp(goal, taus, np.log(TOPIC_COUNTS), right=np.inf))
    return topics * PUBLISHED_TIMINGS.topic_seconds(target) / 3600


def remove_sampling_error(replays: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Keep only the systematic part (the bias) of each run's mean error.

    The rest would average out over new topics, but not over bootstrap samples of these few.
    """
    scores = replays.mean(axis=0)
    # A model shrinks all runs towards the mean, which changes no ranking.
    slope = np.polyfit(truth.mean(axis=0), scores.mean(axis=0), 1)[0]
    errors = scores - slope * truth
    means = errors.mean(axis=0)
    kept = np.sqrt(variance_components(errors).runs / means.var(ddof=1)) if means.any() else 1
    return np.concatenate(replays) - (1 - kept) * means


def compare(track: Track, strategy: str, seeds: int) -> list[str]:
    name = STRATEGIES[strategy].estimators[0]
    truth = ESTIMATORS["judged"].estimate(track.topics).by_topic
    # Each allocation must rank as well as fully judged topics do at a stability of 0.95.
    goal = compute_mean_tau(truth, truth, assess_reliability(truth).ranking.topics_needed)
    order = [topic.topic for topic in track.topics]
    hours, pilots = {}, []
    for target in TARGETS:
        replays = [replay(track, STRATEGIES[strategy], target, seed=s) for s in range(seeds)]
        replays = [sorted(topics, key=lambda t: order.index(t.topic)) for topics in replays]
        estimates = [ESTIMATORS[name].estimate(topics) for topics in replays]
        # Leaving a topic out of a mean is the same as giving it that mean.
        by_topic = [np.where(e.is_scored[:, None], e.by_topic, e.value) for e in estimates]
        scores = remove_sampling_error(np.array(by_topic), truth)
        hours[target] = estimate_hours(goal, scores, truth, target)
        judgments = [topic.judged.sum() for topic in replays[0]]
        pilots.append(
            measure_variances(estimates[0]._replace(by_topic=by_topic[0]), judgments, name)
        )

    def describe_plan(variances: Variances) -> str:
        allocation = plan_judging(variances).cheapest
        return (
            f"{allocation.target} (×{hours[allocation.target] / min(hours.values()):.2f})"
            if allocation
            else "none"
        )

    return [
        " / ".join(f"{needed:.1f}" for needed in hours.values()),
        describe_plan(typical_variances(name)),
        ", ".join(map(describe_plan, pilots)),
    ]


@click.command()
@click.argument("names", nargs=-1)
@click.option("--collections", type=Folder, envvar="QRELAY_COLLECTIONS", required=True)
@click.option("--repeats", default=1)
def main(names: tuple[str, ...], collections: Path, repeats: int) -> None:
    targets = " / ".join(map(str, TARGETS))
    print(f"| Track | Strategy | Hours at {targets} | Plan before | After judging at each |")
    print("|---" * 5 + "|")
    for name in names or ("dl19-passage", "robust03"):
        _, track = next(load_pools(collections / name))
        for strategy, seeds in SEEDS.items():
            cells = [name, strategy, *compare(track, strategy, seeds * repeats)]
            print("|", " | ".join(cells).replace("×inf", "inf").replace("inf", "never"), "|")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
