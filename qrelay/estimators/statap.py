"""statAP's estimates in a campaign (Aslam and Pavlu, 2007), with intervals for small samples.

MAP is what NIST's script gives. The intervals differ: docs/methods/statap.md says why.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.sampled_topic import TopicEstimate, estimate_topic
from qrelay.measures import parse_measure
from qrelay.measures.inputs.matches import Floats
from qrelay.sampling.inclusion import find_inclusion

Z_95 = 1.959964
# The standard deviation of a score of which the sample says nothing.
UNKNOWN_SCORE = 0.25


class Prel(NamedTuple):
    """A line of a prels file, without its topic."""

    document: str
    grade: int
    method: int
    pi: float


def list_prels(topic: TopicState) -> list[Prel]:
    """List the judgments that statAP can use, as NIST's script reads them."""
    pi, methods, _ = find_inclusion(topic)
    return [
        Prel(topic.pool.documents[d], int(topic.grades[d]), int(methods[d]), float(pi[d]))
        for d in np.flatnonzero(pi)
    ]


def estimate_from_samples(
    topics: Sequence[TopicState], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    """Estimate each run's mean score over the topics whose samples yield a value."""
    parsed = parse_measure(measure)
    parts = [estimate_topic(topic, parsed) for topic in topics]
    valid = np.array([part.is_representative for part in parts])
    if parsed.definition.divides_by_relevant:
        valid &= [not part.unknown_share for part in parts]
    weights = np.ones(len(topics)) if weights is None else np.asarray(weights, float)
    shares = weights * valid / (weights @ valid or 1)
    scores = np.array([part.scores for part in parts])
    value = shares @ scores

    covariance = _sampling_covariance(parts, shares)
    if parsed.definition.divides_by_relevant or parsed.definition.divides_by_ideal:
        bias = value * (shares @ [part.ratio_bias for part in parts])
        covariance += np.outer(bias, bias)
    unknown = (weights / weights.sum()) ** 2 @ [part.unknown_share for part in parts]
    covariance += np.eye(len(value)) * UNKNOWN_SCORE**2 * unknown
    low, high = _interval(value, covariance.diagonal(), parts, shares)
    return Estimate(value, low, high, covariance, np.where(valid[:, None], scores, value), valid)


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
    # It takes two draws to see a pair of relevant documents. With fewer, any score is possible.
    unbounded_share = shares @ [len(part.deviations) == 1 for part in parts] if shares.any() else 1
    high += unbounded_share * np.maximum(1 - high, 0)
    # The value is not clipped, and can pass 1. The truth cannot.
    return np.clip(low, 0, 1), np.minimum(high, np.maximum(value, 1))
