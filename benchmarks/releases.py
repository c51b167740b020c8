"""How well a release scores new runs, and the figures behind the limits in `qrelay.scoring.notes`.

python -m benchmarks.releases [--budget N] [--new-runs N]
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, groupby
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from threadpoolctl import threadpool_limits

import qrelay
from benchmarks.real_tracks import RealTrack, collections_option, find_tracks
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.formats import read_runs
from qrelay.scoring.notes import measure_unjudged_share
from qrelay.scoring.results import Results
from qrelay.simulation import replay
from qrelay.simulation.track import pooled_by
from qrelay.strategies import STRATEGIES

MEASURES = ("AP", "nDCG@10")
# Small campaigns leave much of a new run outside their pools.
CAMPAIGN_RUNS = (2, 6, 30)
SHARE_EDGES = (0, 0.1, 0.3, 0.5, 1)
# The pooled documents, by topic.
Pools = Mapping[str, Iterable[str]]


class Outcome(NamedTuple):
    """How one estimate and its interval compare with the true score."""

    error: float
    half_width: float
    holds: bool


class Campaign(NamedTuple):
    """A replayed campaign, with runs that had no part in it."""

    real: RealTrack
    runs: list[Run]
    topics: list[TopicState]
    new_runs: list[Run]

    @property
    def pools(self) -> Pools:
        return {topic.topic: topic.pool.documents for topic in self.topics}

    @property
    def qrels(self) -> Qrels:
        return self._judge({t.topic: compress(t.pool.documents, t.judged) for t in self.topics})

    def judge_to(self, depth: int) -> Qrels:
        """Make the qrels that depth pooling would give."""
        pools = {t.topic: t.pool for t in self.topics}
        return self._judge(
            {t: compress(p.documents, pooled_by(p.ranks, depth)) for t, p in pools.items()}
        )

    def _judge(self, pools: Pools) -> Qrels:
        return Qrels({t: {d: self.real.grades[t][d] for d in some} for t, some in pools.items()})


def condense(run: Run, real: RealTrack) -> Run:
    """Cut a run to the documents that the track judged, so that its true scores are known."""
    scores = {
        topic: {d: -rank for d, rank in run.document_ranks(topic).items() if d in grades}
        for topic, grades in real.grades.items()
    }
    return Run.from_scores(run.name, {t: dict(list(by.items())[:100]) for t, by in scores.items()})


def replay_campaigns(
    real: RealTrack, budget: int, new_count: int, seed: int = 0
) -> Iterator[Campaign]:
    rng = np.random.default_rng(seed)
    later = list(read_runs(paths)) if (paths := sorted(real.folder.glob("late-runs"))) else []
    for size in CAMPAIGN_RUNS:
        drawn = [real.runs[row] for row in rng.permutation(len(real.runs))[: new_count + size]]
        drawn[:0] = [later[row] for row in rng.permutation(len(later))[: new_count // 2]]
        drawn = [condense(run, real) for run in drawn]
        new_runs, runs = drawn[:new_count], drawn[new_count:][:size]
        topics = replay(real.lay_out(runs, rng), STRATEGIES["adaptive"], budget)
        yield Campaign(real, runs, topics, new_runs)


def find_true_scores(real: RealTrack, pools: Pools, run: Run) -> dict[str, float]:
    """Score a run with these pools, and its own documents, fully judged."""
    qrels = {
        topic: {d: real.grades[topic][d] for d in [*documents, *run.document_ranks(topic)]}
        for topic, documents in pools.items()
    }
    return qrelay.evaluate(qrels, run, MEASURES, real.min_grade).means[run.name]


def assess(
    campaign: Campaign, qrels: Qrels, pools: Pools, **options: Any
) -> Iterator[tuple[str, float, Outcome]]:
    """Score each new run. Yield each measure with the run's unpooled share and its outcome."""
    min_grade = campaign.real.min_grade
    results = qrelay.evaluate(qrels, campaign.new_runs, MEASURES, min_grade, **options)
    return compare_with_truth(campaign, results, pools)


def compare_with_truth(
    campaign: Campaign, results: Results, pools: Pools
) -> Iterator[tuple[str, float, Outcome]]:
    for run in campaign.new_runs:
        for measure, truth in find_true_scores(campaign.real, pools, run).items():
            mean = results.means[run.name][measure]
            low, high = results.intervals.get(run.name, {}).get(measure, (mean, mean))
            outcome = Outcome(mean - truth, (high - low) / 2, low - 1e-6 <= truth <= high + 1e-6)
            yield measure, results.unpooled_by_measure.get(run.name, {}).get(measure, 0), outcome


def assess_by_share(campaign: Campaign) -> Iterator[tuple[str, Outcome]]:
    """Assess what a release gives, which is the model with the campaign's runs as the pool."""
    options = {"estimator": "model", "pool": campaign.runs}
    for measure, share, outcome in assess(campaign, campaign.qrels, campaign.pools, **options):
        end = bisect_left(SHARE_EDGES, share, lo=1)
        yield f"{measure} | {SHARE_EDGES[end - 1]:.0%} to {SHARE_EDGES[end]:.0%}", outcome


def assess_by_estimator(campaign: Campaign) -> Iterator[tuple[str, Outcome]]:
    """Assess three ways to score from qrels, each against the scores that it estimates."""
    for source, qrels in {"adaptive": campaign.qrels, "depth 3": campaign.judge_to(3)}.items():
        cases = {
            "unjudged as 0": assess(campaign, qrels, campaign.pools),
            "model": assess(campaign, qrels, qrels.grades, estimator="model"),
            "model, `--pool`": assess(
                campaign, qrels, campaign.pools, estimator="model", pool=campaign.runs
            ),
        }
        for case, outcomes in cases.items():
            for measure, _, outcome in outcomes:
                yield f"{measure} | {source}: {case}", outcome


def find_typical_unjudged_share(qrels: Qrels, runs: Sequence[Run]) -> float:
    return float(np.median([measure_unjudged_share(run, qrels) for run in runs]))


def print_outcomes(heading: str, rows: Iterable[tuple[str, Outcome]]) -> None:
    print(f"\n| Measure | {heading} | Runs | Bias | RMSE | Half-width | Coverage |")
    print("|---" * 7 + "|")
    for case, group in groupby(sorted(rows), key=lambda row: row[0]):
        error, half_width, holds = np.transpose([outcome for _, outcome in group])
        print(
            f"| {case} | {len(error)} | {error.mean():+.3f} | {np.sqrt(np.mean(error**2)):.3f} "
            f"| {half_width.mean():.3f} | {holds.mean():.0%} |"
        )


@click.command()
@collections_option
@click.option("--budget", default=32, help="Judgments per topic.")
@click.option("--new-runs", default=8, help="New runs to score from each campaign.")
def main(collections: Path, budget: int, new_runs: int) -> None:
    by_share, by_estimator = [], []
    print(f"| Track | Unjudged in its qrels | After {budget} judgments |\n|---|---|---|")
    for real in find_tracks(collections):
        if len(real.runs) < 2 * new_runs:
            continue
        *_, largest = campaigns = list(replay_campaigns(real, budget, new_runs))
        by_share += [row for campaign in campaigns for row in assess_by_share(campaign)]
        by_estimator += assess_by_estimator(largest)
        full = find_typical_unjudged_share(Qrels(real.grades), real.runs)
        partial = find_typical_unjudged_share(largest.qrels, largest.runs)
        print(f"| {real.folder.name} | {full:.0%} | {partial:.0%} |")
    print_outcomes("Unpooled", by_share)
    print_outcomes("Qrels and estimator", by_estimator)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
