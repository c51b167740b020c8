"""The customary scores, which take every unjudged document as not relevant."""

from collections.abc import Sequence

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.weighted import Floats, score_weighted


def estimate_from_judged(
    topics: Sequence[TopicState], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    """What trec_eval gives on the exported qrels. It owns up to no doubt, so has no interval."""
    by_topic = np.array([score_judged(topic, measure) for topic in topics])
    value = np.average(by_topic, axis=0, weights=weights)
    return Estimate(value, value, value, np.zeros((len(value), len(value))), by_topic)


def score_judged(topic: TopicState, measure: str) -> Floats:
    useful = topic.grades > 0
    ranks, grades = topic.pool.ranks[:, useful], topic.grades[useful]
    return score_weighted(measure, ranks, grades, topic.min_grade, np.ones(len(grades)))
