"""statAP's scores on one topic, and the doubts about them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.estimators.inclusion import Inclusion, find_inclusion
from qrelay.estimators.weighted import Floats, score_weighted

JACKKNIFE_GROUPS = 16
# A ratio's relative bias over its divisor's relative variance. Drawn documents move the numerator
# along with the divisor, which cancels most of it; certain ones do not. Set by replay.
BIAS_IF_DRAWN, BIAS_IF_CERTAIN = 0.35, 1.2


class TopicEstimate(NamedTuple):
    scores: Floats
    # Groups of draws by runs. Its product with itself is the jackknife's covariance.
    deviations: Floats
    # How far a ratio to the number of relevant documents may be too high, as a share of itself.
    ratio_bias: float
    relevant_draws: int
    # Whether the judgments stand for the whole pool: some were drawn, or none is missing.
    sampled: bool
    # The unjudged share of the pool if the sample has nothing relevant; otherwise 0.
    unknown: float
    # How far the scores could move if the documents pooled after the draw were judged.
    late_shift: Floats


def estimate_topic(topic: TopicState, measure: str) -> TopicEstimate:
    inclusion = find_inclusion(topic)
    mass = np.divide(1, inclusion.pi, out=np.zeros(len(topic.pool)), where=inclusion.pi > 0)
    rows = _score(topic, measure, topic.grades, np.vstack([mass, _jackknife(mass, inclusion)]))
    scores, groups = rows[0], len(rows) - 1
    frame = topic.sample.frame[1] if topic.sample else len(topic.pool)
    late = topic.unjudged & (np.arange(len(topic.pool)) >= frame)
    sampled = groups > 0 or not topic.unjudged[:frame].any()
    found = mass[topic.relevant]
    return TopicEstimate(
        scores=scores,
        deviations=(rows[1:] - scores) * np.sqrt(1 - 1 / groups if groups > 1 else 1),
        ratio_bias=_ratio_bias(found),
        relevant_draws=int((found > 1).sum()),
        sampled=sampled,
        unknown=0.0 if sampled and found.any() else topic.unjudged.sum() / max(len(topic.pool), 1),
        late_shift=_guess_late(topic, measure, mass, late) - scores if late.any() else 0 * scores,
    )


def _ratio_bias(found: Floats) -> float:
    """`found` holds the mass of each relevant document."""
    if not found.any():
        return 0.0
    divisor_variance = found @ (found - 1) / found.sum() ** 2
    return divisor_variance * np.where(found[found > 0] > 1, BIAS_IF_DRAWN, BIAS_IF_CERTAIN).mean()


def _jackknife(mass: Floats, inclusion: Inclusion) -> Floats:
    """The masses with each group of draws left out in turn, and the others standing in for it."""
    drawn = inclusion.random
    groups = min(len(drawn), JACKKNIFE_GROUPS)
    left_out = np.arange(len(drawn)) % JACKKNIFE_GROUPS == np.arange(groups)[:, None]
    change = np.where(left_out, -1, 1 / max(groups - 1, 1))
    replicates = np.tile(mass, (groups, 1))
    # The nearer a document was to certain, the less its mass is in doubt.
    replicates[:, drawn] *= 1 + change * np.sqrt(1 - inclusion.pi[drawn])
    return replicates


def _guess_late(topic: TopicState, measure: str, mass: Floats, late: NDArray[np.bool_]) -> Floats:
    """The scores, were late documents as often relevant as the rest of their runs' documents."""
    pooled = (topic.pool.ranks > 0) & (topic.pool.ranks <= topic.pool.depth)
    rates = (pooled @ (mass * topic.relevant) + 0.5) / (pooled @ mass + 1)
    guessed = np.where(late, (pooled * rates[:, None]).max(axis=0), mass)
    return _score(topic, measure, np.where(late, topic.min_grade, topic.grades), guessed[None])[0]


def _score(topic: TopicState, measure: str, grades: NDArray[np.integer], masses: Floats) -> Floats:
    useful = (masses[0] > 0) & (grades > 0)
    ranks = topic.pool.ranks[:, useful]
    return score_weighted(measure, ranks, grades[useful], topic.min_grade, masses[:, useful])
