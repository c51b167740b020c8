"""The constants of planning and of the stop signal, which describe the estimators' errors."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.real_tracks import RealTrack
from qrelay.analysis.planning import compute_centred_variance
from qrelay.analysis.reliability import variance_components
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_from
from qrelay.parameters import AnalysisParameters, ErrorProfile, ParameterFile
from qrelay.relevance import fit_relevance
from qrelay.simulation import replay
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import Adaptive

BUDGETS, RUNS = (8, 16, 32), 30
# The benchmarks of planning and stopping use lower seeds.
SEEDS = (100, 101)


class MeasuredError(NamedTuple):
    """One replayed campaign's error in MAP, without the part that is common to all runs."""

    estimator: str
    relative_variance: float
    bias_fraction: float
    # The error's size over the size that the estimate's covariance predicts.
    scale: float


def measure_errors(track: RealTrack, parameters: ParameterFile) -> Iterator[MeasuredError]:
    for seed, budget in product(SEEDS, BUDGETS):
        rng = np.random.default_rng([seed, budget])
        laid_out = track.lay_out(track.draw_runs(rng, RUNS), rng)
        # One seed gives both replays the same order of topics.
        picked = replay(laid_out, Adaptive(parameters), budget, seed=seed)
        sampled = replay(laid_out, STRATEGIES["statap"], budget, seed=seed)
        truths = {truth.topic: truth for truth in laid_out.topics}
        truth = ESTIMATORS["judged"].estimate([truths[topic.topic] for topic in picked])
        modelled = estimate_from(fit_relevance(picked, parameters.relevance))
        yield _compare("model", modelled, truth, budget)
        yield _compare("statap", ESTIMATORS["statap"].estimate(sampled), truth, budget)


def fit_analysis(errors: Sequence[MeasuredError]) -> AnalysisParameters:
    """Take each estimator's mean error, and the scale of the estimator that errs more."""
    profiles, log_scales = {}, []
    for estimator in ("model", "statap"):
        variances, biases, scales = np.transpose(
            [each[1:] for each in errors if each.estimator == estimator]
        )
        profiles[estimator] = ErrorProfile(
            relative_variance=float(variances.mean()), bias_fraction=float(biases.mean())
        )
        log_scales.append(np.log(scales))
    return AnalysisParameters(
        model_error=profiles["model"],
        sampling_error=profiles["statap"],
        # The stop signal never takes the error to be smaller than the intervals say.
        scale_median=max(1.0, *(float(np.exp(each.mean())) for each in log_scales)),
        scale_sigma=max(float(each.std()) for each in log_scales),
    )


def _compare(estimator: str, found: Estimate, truth: Estimate, budget: int) -> MeasuredError:
    true_scores = truth.by_topic[found.is_scored]
    errors = variance_components(found.by_topic[found.is_scored] - true_scores)
    interaction = variance_components(true_scores).interaction
    size = np.var(found.value - truth.value, ddof=1)
    predicted = compute_centred_variance(found.covariance)
    variance, squared_bias = errors.interaction, errors.runs
    if estimator == "model":
        # The error in the campaign's weights is common to all topics, but more topics reduce it.
        # So it counts as variance, and only what the covariance does not predict counts as bias.
        variance, squared_bias = len(true_scores) * min(size, predicted), max(size - predicted, 0)
    return MeasuredError(
        estimator,
        relative_variance=budget * variance / interaction,
        bias_fraction=squared_bias / variance,
        scale=float(np.sqrt(size / predicted)),
    )
