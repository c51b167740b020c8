"""The factors by which statAP's intervals allow for the bias of a ratio."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.fit_parameters.replays import COVERAGE
from benchmarks.real_tracks import RealTrack
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.sampled_topic import BIAS_FACTORS, split_relative_variance
from qrelay.estimators.statap import Z_95
from qrelay.measures.inputs.matches import Floats, ratio
from qrelay.parameters import StatAPParameters
from qrelay.sampling.inclusion import find_inclusion
from qrelay.simulation import replay
from qrelay.strategies import STRATEGIES

STRATEGY_NAMES, BUDGETS, RUNS = ("statap", "million-query"), (16, 64), (12, 40)
# The benchmark of sampling uses lower seeds. Odd ones get wide pools.
SEEDS = range(100, 104)
CANDIDATES = np.array(list(product(np.arange(41) / 10, repeat=2)))


class Intervals(NamedTuple):
    """One replayed campaign's mean coverage and half-width, for each candidate pair of factors."""

    kind: tuple[str, int, int]
    coverage: Floats
    half_width: Floats


def measure_intervals(track: RealTrack) -> Iterator[Intervals]:
    for seed, strategy, budget, runs in product(SEEDS, STRATEGY_NAMES, BUDGETS, RUNS):
        rng = np.random.default_rng(seed)
        laid_out = track.lay_out(track.draw_runs(rng, runs), rng, wide=seed % 2 == 1)
        topics = replay(laid_out, STRATEGIES[strategy], budget, seed=seed)
        found = ESTIMATORS["statap"].estimate(topics)
        errors = found.value - ESTIMATORS["judged"].estimate(laid_out.topics).value
        weights = (ratio(1.0 * t.relevant, find_inclusion(t).pi) for t in topics)
        terms = np.array([split_relative_variance(each) for each in weights])[found.is_scored]
        biases = np.outer(terms.mean(axis=0), found.value)
        # Take out the allowance that the library's present factors made.
        variance = found.covariance.diagonal() - (BIAS_FACTORS @ biases) ** 2
        margins = Z_95 * np.sqrt(np.maximum(variance, 0) + (CANDIDATES @ biases) ** 2)
        covered = np.abs(errors) <= margins
        yield Intervals((strategy, budget, runs), covered.mean(axis=1), margins.mean(axis=1))


def fit_statap(campaigns: Sequence[Intervals]) -> StatAPParameters:
    """Choose the narrowest intervals that give each kind of campaign the nominal coverage."""
    coverages = defaultdict(list)
    for campaign in campaigns:
        coverages[campaign.kind].append(campaign.coverage)
    worst = np.min([np.mean(each, axis=0) for each in coverages.values()], axis=0)
    widths = np.mean([campaign.half_width for campaign in campaigns], axis=0)
    drawn, certain = CANDIDATES[np.lexsort((widths, -np.minimum(worst, COVERAGE)))[0]]
    return StatAPParameters(bias_if_drawn=float(drawn), bias_if_certain=float(certain))
