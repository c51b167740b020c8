"""The conventional scores, which take every unjudged document as not relevant."""

from collections.abc import Sequence

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.estimators.estimate import Estimate
from qrelay.measures import Measure, parse_measure, require_form
from qrelay.measures.inputs.matches import Floats, match_pool


def estimate_from_judged(
    topics: Sequence[TopicState], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    """Compute what trec_eval gives on the judged documents. The intervals have no width."""
    parsed = parse_measure(measure)
    return Estimate.exact(np.array([score_judged(topic, parsed) for topic in topics]), weights)


def score_judged(topic: TopicState, measure: Measure) -> Floats:
    """Score each run on one topic."""
    formula = require_form(measure, "plain", "one grade per document")
    if measure.definition.needs_nonrelevant:
        raise InputError(
            f"{measure} has rules of its own for unjudged documents, so it is not estimated. "
            "Compute it with qrelay evaluate."
        )
    useful = topic.grades > 0
    match = match_pool(topic.pool.ranks[:, useful], topic.grades[useful])
    return formula(match, measure.with_min_grade(topic.min_grade))
