"""statAP's estimates in a campaign (Aslam and Pavlu, 2007), with intervals for small samples.

The scores are those of the campaign's prels. The intervals differ from those of NIST's script:
docs/methods/statap.md says why.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.nist import list_valid_topics
from qrelay.estimators.prels import build_prels
from qrelay.estimators.sampled_topic import TopicEstimate, estimate_topic
from qrelay.measures import parse_measure
from qrelay.measures.inputs.matches import Floats

Z_95 = 1.959964
# The standard deviation of a score of which the sample says nothing.
UNKNOWN_SCORE = 0.25
# A smaller variance is 0 but for rounding.
ROUNDING = 1e-20


def find_valid_topics(topics: Sequence[TopicState]) -> NDArray[np.bool_]:
    """Mark the topics that count in the means: the same as in the campaign's prels."""
    return np.array([bool(list_valid_topics(build_prels([t]), t.min_grade)) for t in topics], bool)


def estimate_from_samples(
    topics: Sequence[TopicState], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    """Estimate each run's mean score over the valid topics."""
    parsed = parse_measure(measure)
    parts = [estimate_topic(topic, parsed) for topic in topics]
    valid = find_valid_topics(topics)
    shares = valid * (1.0 if weights is None else np.asarray(weights, float))
    shares /= shares.sum() or 1
    scores = np.array([part.scores for part in parts])
    value = shares @ scores

    covariance = _sampling_covariance(parts, shares)
    # The jackknife sees no variance if no draw changed the scores, though other draws could have.
    has_variance = np.median(covariance.diagonal()) > ROUNDING
    if parsed.definition.divides_by_relevant or parsed.definition.divides_by_ideal:
        bias = value * (shares @ [part.ratio_bias for part in parts])
        covariance += np.outer(bias, bias)
    left_out = [part for part, is_valid in zip(parts, valid, strict=True) if not is_valid]
    unknown = sum(part.unjudged_share for part in (left_out if has_variance else parts))
    covariance += np.eye(len(value)) * UNKNOWN_SCORE**2 * unknown / len(parts) ** 2
    low, high = _interval(value, covariance.diagonal(), parts, shares)
    if not parsed.definition.divides_by_relevant:
        # Here a sample with nothing relevant estimates 0, and leaving it out raises the mean.
        low *= valid.sum() / max(valid.sum() + sum(part.has_draws for part in left_out), 1)
    return Estimate(value, low, high, covariance, np.where(valid[:, None], scores, np.nan), valid)


def _sampling_covariance(parts: Sequence[TopicEstimate], shares: Floats) -> Floats:
    """Sum the topics' independent covariances, and add the bias that late runs give them all."""
    deviations = [share * part.deviations for share, part in zip(shares, parts, strict=True)]
    late_shift = shares @ np.array([part.late_shift for part in parts])
    rows = np.vstack([*deviations, late_shift / Z_95])
    return rows.T @ rows


def _interval(
    value: Floats, variance: Floats, parts: Sequence[TopicEstimate], shares: Floats
) -> tuple[Floats, Floats]:
    # Close to Student's t, for a variance that rests on few draws.
    critical = Z_95 + 2.7 / max(sum(part.relevant_draws for part in parts), 1)
    low = value - critical * np.sqrt(variance)
    # A sample that misses a run's best documents understates both its score and its variance.
    high = value + critical * np.sqrt(np.maximum(variance, np.median(variance)))
    unbounded_share = shares @ [part.is_unbounded for part in parts] if shares.any() else 1
    high += unbounded_share * np.maximum(1 - high, 0)
    # The value is not clipped, and can pass 1. The truth cannot.
    return np.clip(low, 0, 1), np.minimum(high, np.maximum(value, 1))
