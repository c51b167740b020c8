"""How well a release scores new runs, and the figures behind the limits in `qrelay.scoring.notes`.

python -m benchmarks.releases [--budget N] [--new-runs N]
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from threadpoolctl import threadpool_limits

import qrelay
from benchmarks.real_tracks import RealTrack, collections_option, find_tracks
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.estimators.new_runs import JudgedPools
from qrelay.formats import read_runs
from qrelay.scoring.inputs import parse_measures
from qrelay.scoring.modelled import ModelScorer
from qrelay.scoring.notes import TOP_RANKS, measure_unjudged_share
from qrelay.simulation import replay
from qrelay.strategies import STRATEGIES

MEASURES = ("AP", "nDCG@10")
# Small campaigns leave much of a new run outside their pools.
CAMPAIGN_RUNS = (2, 6, 30)
SHARE_EDGES = (0, 0.1, 0.3, 0.5, 1.01)


class Campaign(NamedTuple):
    """A replayed campaign, with runs that had no part in it."""

    real: RealTrack
    runs: list[Run]
    topics: list[TopicState]
    new_runs: list[Run]

    @property
    def qrels(self) -> Qrels:
        return Qrels({topic.topic: list_judgments(topic) for topic in self.topics})


def list_judgments(topic: TopicState) -> dict[str, int]:
    return {topic.pool.documents[d]: int(topic.grades[d]) for d in np.flatnonzero(topic.judged)}


def condense(run: Run, real: RealTrack) -> Run:
    """Cut a run to the documents that the track judged, so that its true scores are known."""
    scores = {
        topic: {d: -rank for d, rank in run.document_ranks(topic).items() if d in grades}
        for topic, grades in real.grades.items()
    }
    return Run.from_scores(run.name, {t: dict(list(by.items())[:100]) for t, by in scores.items()})


def replay_campaigns(real: RealTrack, budget: int, new_count: int) -> Iterator[Campaign]:
    rng = np.random.default_rng(0)
    later = list(read_runs(paths)) if (paths := sorted(real.folder.glob("late-runs"))) else []
    for size in CAMPAIGN_RUNS:
        drawn = [real.runs[row] for row in rng.permutation(len(real.runs))[: new_count + size]]
        drawn[:0] = [later[row] for row in rng.permutation(len(later))[: new_count // 2]]
        drawn = [condense(run, real) for run in drawn]
        new_runs, runs = drawn[:new_count], drawn[new_count:][:size]
        topics = replay(real.lay_out(runs, rng), STRATEGIES["adaptive"], budget)
        yield Campaign(real, runs, topics, new_runs)


def find_true_scores(campaign: Campaign, run: Run) -> dict[str, float]:
    """Score a run with the campaign's pools, and its own documents, fully judged."""
    real = campaign.real
    qrels = {
        t.topic: {
            document: real.grades[t.topic][document]
            for document in [*t.pool.documents, *run.document_ranks(t.topic)]
        }
        for t in campaign.topics
    }
    return qrelay.evaluate(qrels, run, MEASURES, real.min_grade).means[run.name]


def assess_new_runs(campaign: Campaign) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Yield each measure with a new run's unpooled share, error, half-width and coverage."""
    pools = JudgedPools(campaign.topics)
    measures = parse_measures(MEASURES, campaign.real.min_grade)
    for run in campaign.new_runs:
        share, truths = (
            pools.measure_unpooled_share(run, TOP_RANKS),
            find_true_scores(campaign, run),
        )
        for name, (_, mean, (low, high), _) in ModelScorer(pools).score(run, measures).items():
            holds = low - 1e-6 <= truths[name] <= high + 1e-6
            yield name, (share, mean - truths[name], (high - low) / 2, holds)


def assess_without_pool(campaign: Campaign) -> Iterator[tuple[str, float]]:
    """Yield the errors of `--estimator model` with and without the campaign's runs as the pool."""
    min_grade, runs = campaign.real.min_grade, campaign.new_runs
    truths = {run.name: find_true_scores(campaign, run) for run in runs}
    cases = {
        "unjudged as not relevant": {},
        "the model, with no pool": {"estimator": "model"},
        "the model, with the pool": {"estimator": "model", "pool": campaign.runs},
    }
    for case, options in cases.items():
        means = qrelay.evaluate(campaign.qrels, runs, MEASURES, min_grade, **options).means
        for name, truth in truths.items():
            yield from ((f"{m} | {case}", means[name][m] - truth[m]) for m in MEASURES)


def find_typical_unjudged_share(qrels: Qrels, runs: Sequence[Run]) -> float:
    return float(np.median([measure_unjudged_share(run, qrels) for run in runs]))


def print_errors(rows: dict[str, list[tuple[float, ...]]]) -> None:
    print(
        "| Measure | Unpooled | Runs | Bias | RMSE | Half-width | Coverage |\n" + "|---" * 7 + "|"
    )
    for measure, runs in rows.items():
        table = np.array(runs)
        for start, end in pairwise(SHARE_EDGES):
            _, error, half_width, holds = table[(start <= table[:, 0]) & (table[:, 0] < end)].T
            if len(error):
                print(
                    f"| {measure} | {start:.0%} to {min(end, 1):.0%} | {len(error)} "
                    f"| {error.mean():+.3f} | {np.sqrt(np.mean(error**2)):.3f} "
                    f"| {half_width.mean():.3f} | {holds.mean():.0%} |"
                )


@click.command()
@collections_option
@click.option("--budget", default=32, help="Judgments per topic.")
@click.option("--new-runs", default=8, help="New runs to score from each campaign.")
def main(collections: Path, budget: int, new_runs: int) -> None:
    rows, errors = defaultdict(list), defaultdict(list)
    print(f"| Track | Unjudged in its qrels | After {budget} judgments |\n|---|---|---|")
    for real in find_tracks(collections):
        if len(real.runs) < 2 * new_runs:
            continue
        for campaign in replay_campaigns(real, budget, new_runs):
            for measure, row in assess_new_runs(campaign):
                rows[measure].append(row)
        for case, error in assess_without_pool(campaign):
            errors[case].append(error)
        full = find_typical_unjudged_share(Qrels(real.grades), real.runs)
        partial = find_typical_unjudged_share(campaign.qrels, campaign.runs)
        print(f"| {real.folder.name} | {full:.0%} | {partial:.0%} |")
    print()
    print_errors(rows)
    print("\n| Measure | From qrels, by | Bias | RMSE |\n" + "|---" * 4 + "|")
    for case, some in sorted(errors.items()):
        print(f"| {case} | {np.mean(some):+.3f} | {np.sqrt(np.mean(np.square(some))):.3f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
