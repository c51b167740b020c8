"""The constants that are chosen by replaying campaigns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog, nnls
from scipy.special import ndtri

from benchmarks.campaigns import KINDS, ReplayedCampaign
from benchmarks.real_tracks import RealTrack
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.model import estimate_from
from qrelay.estimators.sampled_topic import split_relative_variance
from qrelay.measures.inputs.matches import ratio
from qrelay.parameters import ParameterFile, Parameters, StatAPParameters
from qrelay.relevance import fit_relevance
from qrelay.relevance.features import Floats
from qrelay.sampling.inclusion import find_inclusion
from qrelay.simulation import replay
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import Adaptive

COVERAGE = 0.95
PICK_DRAWS, PICK_BUDGET, PICK_RUNS, PICK_TOPICS = 3, 16, 30, 30
SAMPLE_BUDGETS, SAMPLE_DRAWS = (8, 32, 64), 2
SAMPLERS = ("statap", "million-query")


class Errors(NamedTuple):
    """The errors of one replayed campaign's scores, and their covariance before inflation."""

    kind: str
    group: str
    errors: Floats
    covariance: Floats


def measure_picks(track: RealTrack, parameters: ParameterFile) -> float:
    """Measure the log error of the gaps between close runs, and a third of that of the scores."""
    losses = []
    for seed, measure in product(range(PICK_DRAWS), ("AP", "nDCG@10")):
        rng = np.random.default_rng(seed)
        laid_out = track.lay_out(track.draw_runs(rng, PICK_RUNS), rng, topic_count=PICK_TOPICS)
        topics = replay(laid_out, Adaptive(parameters), PICK_BUDGET, measure=measure, seed=seed)
        truth = ESTIMATORS["judged"].estimate(laid_out.topics, measure).value
        found = estimate_from(fit_relevance(topics, parameters.relevance), measure)
        errors = (found.value - truth)[np.argsort(truth)]
        gaps = np.concatenate([errors[step:] - errors[:-step] for step in (1, 2, 3)])
        losses.append(np.log(np.mean(gaps**2)) + np.log(np.mean(errors**2)) / 3)
    return float(np.mean(losses))


def measure_errors(campaign: ReplayedCampaign, parameters: Parameters) -> Errors:
    found = campaign.estimate(parameters.replace(inflation=1.0, few_runs_inflation=0.0))
    return Errors(campaign.kind, campaign.group, found.value - campaign.truth, found.covariance)


def summarise_errors(campaigns: Sequence[tuple[str, Errors]]) -> list[tuple[str, float]]:
    """List the log mean squared error of each kind on each track, so that all count alike."""
    squares = defaultdict(list)
    for track, campaign in campaigns:
        squares[track, campaign.kind, campaign.group].append(np.mean(campaign.errors**2))
    return [(track, float(np.log(np.mean(each)))) for (track, *_), each in squares.items()]


def fit_inflation(campaigns: Sequence[Errors], parameters: Parameters) -> Parameters:
    """Find the least inflation at which each kind has the nominal coverage, in each group."""
    sizes = defaultdict(list)
    for campaign in campaigns:
        sizes[campaign.kind, campaign.group].extend(_standardise(campaign))
    runs = np.array([KINDS[kind].runs for kind, _ in sizes])
    factors = np.array([np.quantile(each, COVERAGE) for each in sizes.values()])
    design = np.column_stack([np.ones(len(runs)), 1 / runs])
    inflation, few_runs = linprog(
        design.sum(axis=0), -design, -factors, bounds=[(1, None), (0, None)]
    ).x
    return parameters.replace(inflation=float(inflation), few_runs_inflation=float(few_runs))


def measure_statap_bias(track: RealTrack) -> Iterator[Floats]:
    """Yield statAP's two bias terms and its relative error, as means over a campaign."""
    for seed, budget, strategy in product(range(SAMPLE_DRAWS), SAMPLE_BUDGETS, SAMPLERS):
        rng = np.random.default_rng(seed)
        laid_out = track.lay_out(track.draw_runs(rng, 12), rng)
        topics = replay(laid_out, STRATEGIES[strategy], budget, seed=seed)
        found = ESTIMATORS["statap"].estimate(topics)
        truth = ESTIMATORS["judged"].estimate(laid_out.topics).value
        weights = [ratio(1.0 * t.relevant, find_inclusion(t).pi) for t in topics]
        terms = np.mean([split_relative_variance(each) for each in weights], axis=0)
        yield np.append(terms, 1 - truth.mean() / found.value.mean())


def fit_statap(rows: Sequence[Floats]) -> StatAPParameters:
    *terms, errors = np.transpose(rows)
    (drawn, certain), _ = nnls(np.transpose(terms), errors)
    return StatAPParameters(bias_if_drawn=float(drawn), bias_if_certain=float(certain))


def _standardise(campaign: Errors) -> Floats:
    """Express errors in half-widths of a 95% interval."""
    sd = np.sqrt(np.maximum(campaign.covariance.diagonal(), 0))
    return np.abs(campaign.errors) / (ndtri(0.975) * sd + 1e-6)
