"""The kinds of campaign on which intervals are calibrated and measured. All pools are wide."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.real_tracks import RealTrack, find_baseline_tracks, find_tracks
from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_from
from qrelay.parameters import ParameterFile, Parameters
from qrelay.relevance import fit_relevance
from qrelay.simulation import replay
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import Adaptive


class Kind(NamedTuple):
    """The settings of a campaign."""

    runs: int
    depth: int
    measure: str
    strategy: str
    budget: int


KINDS = {
    "2 runs, P@10": Kind(2, 10, "P@10", "adaptive", 4),
    "2 runs, nDCG@10": Kind(2, 10, "nDCG@10", "adaptive", 4),
    "5 runs, AP": Kind(5, 20, "AP", "adaptive", 8),
    "12 runs, nDCG@10": Kind(12, 100, "nDCG@10", "adaptive", 16),
    "40 runs, nDCG@10": Kind(40, 100, "nDCG@10", "adaptive", 8),
    "12 runs, AP, depth": Kind(12, 100, "AP", "depth", 48),
    "12 runs, AP, mtc": Kind(12, 100, "AP", "mtc", 24),
}


class ReplayedCampaign(NamedTuple):
    """A campaign's topics when its budget is spent, and its runs' fully judged scores."""

    kind: str
    group: str
    measure: str
    topics: list[TopicState]
    truth: NDArray[np.float64]

    def estimate(self, parameters: Parameters) -> Estimate:
        return estimate_from(fit_relevance(self.topics, parameters), self.measure)


def group_tracks(collections: Path) -> dict[str, list[RealTrack]]:
    """Group the tracks by how quickly their relevant documents thin out down the ranks."""
    usual = find_tracks(collections)
    stricter = [strict for track in usual if (strict := track.with_top_grade()) != track]
    return {"usual": usual, "thinning": find_baseline_tracks(collections) + stricter}


def replay_kinds(
    track: RealTrack,
    group: str,
    parameters: ParameterFile,
    kinds: dict[str, Kind],
    seeds: Iterable[int],
) -> Iterator[ReplayedCampaign]:
    strategies = STRATEGIES | {"adaptive": Adaptive(parameters)}
    for seed in seeds:
        for number, (name, (runs, depth, measure, strategy, budget)) in enumerate(kinds.items()):
            rng = np.random.default_rng([seed, number])
            laid_out = track.lay_out(track.draw_runs(rng, runs), rng, wide=True, depth=depth)
            topics = replay(laid_out, strategies[strategy], budget, measure=measure, seed=seed)
            truth = ESTIMATORS["judged"].estimate(laid_out.topics, measure).value
            yield ReplayedCampaign(name, group, measure, topics, truth)
