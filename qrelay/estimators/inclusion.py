"""The chance that each judged document had of being judged."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import SelectionMethod
from qrelay.data.topic_state import TopicState
from qrelay.strategies.provenance import trace_judgments


class Inclusion(NamedTuple):
    # For each pooled document; 0 if it is unjudged or its judgment is of no use to statAP.
    pi: NDArray[np.float64]
    methods: NDArray[np.int_]
    # The documents that stand for others, in draw order.
    random: NDArray[np.intp]


def find_inclusion(topic: TopicState) -> Inclusion:
    """Leaves out a judgment that the sample did not call for, such as a top-up's.

    That was chosen in the light of the sample, which already stands for the document. Documents
    pooled after the draw are another matter: nothing stands for them, so each counts for itself.
    """
    methods, pi = np.full(len(topic.pool), SelectionMethod.MTC), topic.judged.astype(float)
    nothing = np.zeros(0, np.intp)
    if topic.sample is None:
        return Inclusion(pi, methods, nothing)
    sample, (_, frame) = topic.sample, topic.sample.frame
    provenance = trace_judgments(topic, sample)
    drawn = sample.documents[: provenance.used]
    methods[drawn] = np.where(
        provenance.certain[drawn], SelectionMethod.BOTH, SelectionMethod.STATAP
    )
    if not topic.unjudged[:frame].any():
        return Inclusion(pi, methods, nothing)
    random = sample.documents[provenance.random]
    pi[:frame] = provenance.certain[:frame]
    pi[random] = np.minimum(sample.chances[provenance.random] * provenance.effective_draws, 1)
    return Inclusion(pi, methods, random)
