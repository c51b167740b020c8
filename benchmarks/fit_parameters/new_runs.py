"""The factors by which intervals are widened for runs that had no part in a campaign."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.fit_parameters.replays import COVERAGE
from benchmarks.real_tracks import RealTrack
from benchmarks.releases import MEASURES, compare_with_truth, replay_campaigns
from qrelay.measures import parse_measure
from qrelay.parameters import Parameters
from qrelay.scoring.modelled import score_by_model

BUDGET, NEW_RUNS = 32, 8
# The benchmark of releases uses a lower seed.
SEEDS = (100, 101)


class NewRunError(NamedTuple):
    """One new run's error, in half-widths of an interval that has neither factor."""

    measure: str
    has_pool: bool
    size: float


def measure_errors(track: RealTrack, parameters: Parameters) -> Iterator[NewRunError]:
    """Score new runs from the largest campaigns, as `evaluate` does."""
    plain = parameters.replace(new_run_inflation=1.0, no_pool_inflation=1.0)
    measures = {name: parse_measure(name).with_min_grade(track.min_grade) for name in MEASURES}
    for seed in SEEDS:
        *_, campaign = replay_campaigns(track, BUDGET, NEW_RUNS, seed)
        qrels, runs = campaign.qrels, campaign.runs
        for pool, pools in ((runs, campaign.pools), ([], qrels.grades)):
            results = score_by_model(qrels, campaign.new_runs, measures, pool, parameters=plain)
            for measure, _, found in compare_with_truth(campaign, results, pools):
                yield NewRunError(measure, bool(pool), abs(found.error) / (found.half_width + 1e-6))


def fit_new_runs(errors: Sequence[NewRunError], parameters: Parameters) -> Parameters:
    """Find the least factors, from 1, that give each measure the nominal coverage."""

    def find_factor(has_pool: bool) -> float:
        sizes = ([e.size for e in errors if e[:2] == (name, has_pool)] for name in MEASURES)
        return max(float(np.quantile(each, COVERAGE)) for each in sizes)

    with_pool = max(1.0, find_factor(True))
    return parameters.replace(
        new_run_inflation=with_pool, no_pool_inflation=max(1.0, find_factor(False) / with_pool)
    )
