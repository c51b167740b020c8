"""The constants that make the relevance model's intervals hold in each kind of campaign."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from benchmarks.campaigns import KINDS, ReplayedCampaign
from qrelay.estimators.model import MomentAccumulator, compute_moments
from qrelay.parameters import Parameters
from qrelay.relevance import fit_relevance
from qrelay.relevance.features import Floats

COVERAGE = 0.95
# A kind has few campaigns, whose runs err together. To ask 95% of each would widen all too much.
LEAST_COVERAGE = 0.9
DISCREPANCY_SDS = (0.0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
# Candidates for `inflation` and `few_runs_inflation`.
INFLATIONS = np.array(list(product(np.arange(20, 37) / 20, (0, 0.2, 0.4))))


class Errors(NamedTuple):
    """The errors of one replayed campaign's scores, and the parts of their variance."""

    kind: str
    group: str
    errors: Floats
    # Before inflation, and without the discrepancy.
    variance: Floats
    # Runs by sources: the variance that each source of discrepancy adds, if its sd is 1.
    discrepancy: Floats


def measure_errors(campaign: ReplayedCampaign, parameters: Parameters, moderation: float) -> Errors:
    unit = {"inflation": 1.0, "few_runs_inflation": 0.0, "unjudged_sd": 1, "extrapolation_sd": 1}
    model = fit_relevance(campaign.topics, _moderate(parameters, moderation).replace(**unit))
    accumulator = MomentAccumulator(model)
    for posterior in model.posteriors():
        accumulator.add(compute_moments(posterior, campaign.measure))
    found, discrepancy = accumulator.estimate(), accumulator.discrepancy**2
    variance = np.maximum(found.covariance.diagonal() - discrepancy.sum(axis=1), 0)
    errors = found.value - campaign.truth
    return Errors(campaign.kind, campaign.group, errors, variance, discrepancy)


def fit_widths(campaigns: Mapping[float, Sequence[Errors]], parameters: Parameters) -> Parameters:
    """Find the best intervals that hold in every kind, from the errors at each moderation."""
    candidates = (
        candidate
        for value, errors in campaigns.items()
        for candidate in _try_discrepancies(errors, _moderate(parameters, value))
    )
    return min(candidates, key=lambda candidate: candidate[0])[1]


def _moderate(parameters: Parameters, moderation: float) -> Parameters:
    return parameters.replace(moderation=moderation, error_moderation=moderation)


def _try_discrepancies(
    campaigns: Sequence[Errors], parameters: Parameters
) -> Iterator[tuple[float, Parameters]]:
    """Yield the loss of each pair of sds, with the inflations that suit it best."""
    by_kind = defaultdict(list)
    for campaign in campaigns:
        columns = [np.abs(campaign.errors), campaign.variance, campaign.discrepancy]
        by_kind[campaign.kind, campaign.group].append(np.column_stack(columns))
    tables = [(KINDS[kind].runs, np.vstack(each)) for (kind, _), each in by_kind.items()]
    for unjudged, extrapolation in product(DISCREPANCY_SDS, repeat=2):
        losses = np.zeros(len(INFLATIONS))
        for runs, table in tables:
            sds = np.sqrt(table[:, 1:] @ np.square([1, unjudged, extrapolation]))
            half_widths = ndtri(0.975) * np.outer(INFLATIONS @ [1, 1 / runs], sds) + 1e-6
            losses += _score_intervals(table[:, 0], half_widths)
        inflation, few_runs = INFLATIONS[losses.argmin()].tolist()
        fitted = parameters.replace(
            unjudged_sd=unjudged,
            extrapolation_sd=extrapolation,
            inflation=inflation,
            few_runs_inflation=few_runs,
        )
        yield float(losses.min()), fitted


def _score_intervals(errors: Floats, half_widths: Floats) -> Floats:
    """Compute each row's log interval score (Winkler, 1972), or infinity if too few hold."""
    misses = np.maximum(errors - half_widths, 0)
    scores = np.log((half_widths + misses / (1 - COVERAGE)).mean(axis=1))
    return np.where((misses == 0).mean(axis=1) >= LEAST_COVERAGE, scores, np.inf)
