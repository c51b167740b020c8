"""statAP's estimates in a campaign (Aslam and Pavlu, 2007)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qrelay.estimators.estimate import Estimate
from qrelay.estimators.weighted import Floats, score_weighted
from qrelay.evidence import Evidence
from qrelay.strategies.provenance import trace_judgments

# The Million Query track's codes for how a document was chosen.
GREEDY, SAMPLED, BOTH = 0, 1, 2


class Prel(NamedTuple):
    document: str
    grade: int
    method: int
    pi: float


def prels_of(topic: Evidence) -> list[Prel]:
    """The judgments that statAP can use, as NIST's script reads them."""
    inclusion, methods = find_inclusion(topic)
    return [
        Prel(topic.pool.documents[d], int(topic.grades[d]), int(methods[d]), float(inclusion[d]))
        for d in np.flatnonzero(inclusion)
    ]


def find_inclusion(topic: Evidence) -> tuple[Floats, np.ndarray]:
    """Each document's inclusion probability and method. The former is 0 where it is of no use.

    A judgment that the sample did not call for, such as a top-up's, is of no use: it was chosen
    in the light of the sample, which already stands for that document.
    """
    methods = np.full(len(topic.pool), GREEDY)
    if topic.sample is None:
        return topic.judged * 1.0, methods if topic.askable.any() else methods + SAMPLED
    sample, (_, frame) = topic.sample, topic.sample.frame
    provenance = trace_judgments(topic, sample)
    drawn = sample.documents[: provenance.used]
    methods[drawn] = np.where(provenance.certain[drawn], BOTH, SAMPLED)
    if not topic.askable[:frame].any():
        return topic.judged * 1.0, methods
    inclusion = provenance.certain * 1.0
    inclusion[frame:] = topic.judged[frame:]
    chances = sample.chances[provenance.random] * provenance.effective_draws
    inclusion[sample.documents[provenance.random]] = np.minimum(chances, 1)
    return inclusion, methods


def estimate_from_samples(
    topics: Sequence[Evidence], measure: str = "AP", weights: Floats | None = None
) -> Estimate:
    rows, valid = [], []
    for topic in topics:
        inclusion, _ = find_inclusion(topic)
        useful = (inclusion > 0) & (topic.grades > 0)
        ranks, grades = topic.pool.ranks[:, useful], topic.grades[useful]
        rows.append(score_weighted(measure, ranks, grades, topic.min_grade, 1 / inclusion[useful]))
        valid.append(topic.relevant[useful].any() or not topic.askable.any())
    by_topic = np.array(rows)
    shares = (np.ones(len(topics)) if weights is None else weights) * valid + 1e-300
    shares /= shares.sum()
    value = shares @ by_topic
    spread = shares[:, None] * (by_topic - value)
    covariance = spread.T @ spread
    margin = 1.96 * np.sqrt(covariance.diagonal())
    return Estimate(value, value - margin, value + margin, covariance, by_topic)
