"""The loss by which the adaptive strategy's constants are chosen."""

from itertools import product

import numpy as np

from benchmarks.real_tracks import RealTrack
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.model import estimate_from
from qrelay.parameters import ParameterFile
from qrelay.relevance import fit_relevance
from qrelay.simulation import replay
from qrelay.strategies.adaptive import Adaptive

PICK_DRAWS, PICK_BUDGET, PICK_RUNS, PICK_TOPICS = 3, 16, 30, 30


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
