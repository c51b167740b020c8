"""Replays of the kinds of campaign on which constants are fitted and results are measured."""

from collections.abc import Iterator
from dataclasses import replace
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
from qrelay.simulation import Track, replay
from qrelay.simulation.replay import Replay
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import Adaptive, allocate_top_up


class Kind(NamedTuple):
    """The settings of a campaign."""

    runs: int
    depth: int
    measure: str
    strategy: str
    budget: int
    # A wide pool has a live campaign's long tail. A judged one has exact true scores.
    is_wide: bool = True

    def count_replays(self, draws: int) -> int:
        """Count the replays for `draws`. Few runs give few intervals, and so get more."""
        return draws * max(1, 10 // self.runs)


KINDS = {
    "2 runs, P@10": Kind(2, 10, "P@10", "adaptive", 4),
    "2 runs, nDCG@10": Kind(2, 10, "nDCG@10", "adaptive", 4),
    "5 runs, AP": Kind(5, 20, "AP", "adaptive", 8),
    "12 runs, nDCG@10": Kind(12, 100, "nDCG@10", "adaptive", 16),
    "40 runs, nDCG@10": Kind(40, 100, "nDCG@10", "adaptive", 8),
    "30 runs, AP, judged pools": Kind(30, 100, "AP", "adaptive", 16, is_wide=False),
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
    draws: int,
    first_seed: int = 0,
) -> Iterator[ReplayedCampaign]:
    strategies = STRATEGIES | {"adaptive": Adaptive(parameters)}
    for number, (name, kind) in enumerate(kinds.items()):
        runs, depth, measure, strategy, budget, is_wide = kind
        for seed in range(first_seed, first_seed + kind.count_replays(draws)):
            rng = np.random.default_rng([seed, number])
            laid_out = track.lay_out(track.draw_runs(rng, runs), rng, wide=is_wide, depth=depth)
            topics = replay(laid_out, strategies[strategy], budget, measure=measure, seed=seed)
            truth = ESTIMATORS["judged"].estimate(laid_out.topics, measure).value
            yield ReplayedCampaign(name, group, measure, topics, truth)


def replay_top_up(
    track: Track, strategy: Adaptive, topics: list[TopicState], count: int, measure: str = "AP"
) -> list[TopicState]:
    """Divide `count` more judgments among finished topics, and judge them."""
    truths = {truth.topic: truth.grades for truth in track.topics}
    extras = zip(topics, allocate_top_up(topics, count, measure, strategy.parameters), strict=True)
    raised = [replace(topic, target=len(topic.asked) + extra) for topic, extra in extras]
    campaign = Replay(strategy, raised, seed=0, measure=measure)
    for index, topic in enumerate(raised):
        for document in campaign.serve(index):
            campaign.answer(index, document, int(truths[topic.topic][document]))
    return campaign.topics
