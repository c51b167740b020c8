"""Session nDCG (Järvelin et al., 2008), as in the TREC 2010 Session track."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Ints, ratio
from qrelay.measures.inputs.sessions import SessionTopic
from qrelay.measures.ndcg import NDCG, discount, exponential_gain

Integers = NDArray[np.integer]

# The second query's discount: log to base 4 of (2 + 4 - 1).
_SECOND_QUERY = math.log(5, 4)


def takes_session_gains(measure: Measure) -> bool:
    """Say whether a measure of a single list must be given the track's exponential gains."""
    return measure.definition is NDCG and measure.dcg == "log2"


def score(
    topic: SessionTopic,
    first: Ints,
    second: Ints,
    measure: Measure,
    *,
    penalise_repeats: bool = False,
) -> Floats:
    """Score pairs of lists, each list by the grades for its own query, as draws by pairs.

    `first` and `second` are ranks, as pairs by documents, with 0 where a list lacks one.
    """
    depth = measure.cutoff or 0

    def weigh(ranks: Integers, offset: int = 0) -> Floats:
        return np.where((ranks > 0) & (ranks <= depth), discount(np.maximum(ranks, 1) + offset), 0)

    def weigh_second(ranks: Integers, earlier: Floats) -> Floats:
        return weigh(ranks, depth) * ~(penalise_repeats & (earlier > 0)) / _SECOND_QUERY

    gains, later_gains = exponential_gain(topic.first), exponential_gain(topic.second)
    earlier = weigh(first)
    dcg = gains @ earlier.T + later_gains @ weigh_second(second, earlier).T

    # Of equal gains, the ideal first list takes those that the second needs least.
    ideal_first = weigh(_rank_ideally(gains, tie_break=topic.second))
    left = later_gains * ~(penalise_repeats & (ideal_first > 0))
    ideal_second = weigh_second(_rank_ideally(left, tie_break=left), ideal_first)
    return ratio(dcg, (gains * ideal_first + left * ideal_second).sum(axis=1, keepdims=True))


def _rank_ideally(gains: Integers, tie_break: Integers) -> Integers:
    """Rank each draw's relevant documents by gain. Ties go to the lowest in `tie_break`."""
    ranks = np.empty(gains.shape, int)
    np.put_along_axis(ranks, np.lexsort((tie_break, -gains)), np.arange(gains.shape[1]) + 1, axis=1)
    return ranks * (gains > 0)


MEASURES = [
    MeasureDefinition("nsDCG", Cutoff.REQUIRED, session=score, is_graded=True),
    MeasureDefinition(
        "nsDCG_dupes",
        Cutoff.REQUIRED,
        session=partial(score, penalise_repeats=True),
        is_graded=True,
    ),
]
