"""Horvitz-Thompson estimates of each run's score on one topic. They are not clipped to 1."""

import numpy as np
from numpy.typing import NDArray

from qrelay.measures import Measure, require_form
from qrelay.measures.inputs.matches import Floats, match_pool


def score_weighted(
    measure: Measure, ranks: NDArray[np.integer], grades: NDArray[np.integer], weights: Floats
) -> Floats:
    """Score each run under each replicate of the sampling weights, as replicates by runs.

    `ranks` is runs by documents, with 0 where a run lacks one. `weights` is replicates by
    documents, with 0 in every replicate for a document that was not sampled.
    """
    formula = require_form(measure, "weighted", "a sample")
    useful = weights.any(axis=0) & (grades > 0)
    match = match_pool(ranks[:, useful], grades[useful], weights[:, useful])
    return formula(match, measure).reshape(len(weights), len(ranks))
