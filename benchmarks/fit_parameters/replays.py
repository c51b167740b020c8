"""The constants that are chosen by replaying campaigns."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.special import ndtri

from benchmarks.campaigns import KINDS, ReplayedCampaign
from benchmarks.real_tracks import RealTrack
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.model import estimate_from
from qrelay.parameters import ParameterFile, Parameters
from qrelay.relevance import fit_relevance
from qrelay.relevance.features import Floats
from qrelay.simulation import replay
from qrelay.strategies.adaptive import Adaptive

COVERAGE = 0.95
PICK_DRAWS, PICK_BUDGET, PICK_RUNS, PICK_TOPICS = 3, 16, 30, 30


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


def _standardise(campaign: Errors) -> Floats:
    """Express errors in half-widths of a 95% interval."""
    sd = np.sqrt(np.maximum(campaign.covariance.diagonal(), 0))
    return np.abs(campaign.errors) / (ndtri(0.975) * sd + 1e-6)
