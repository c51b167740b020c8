"""The judgments that a topic is still owed, from its state alone."""

from typing import NamedTuple

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.sampling.inclusion import attribute_judgments


class Owed(NamedTuple):
    """How many more grades a topic needs. It is finished when that is none."""

    grades: int
    # The documents that need an answer even if the target is met.
    required: list[int]


def find_owed(topic: TopicState) -> Owed:
    """Find what it takes to meet the target, complete the sample and answer returned documents."""
    unjudged = topic.unjudged
    groups = np.arange(len(unjudged)) if topic.duplicates is None else topic.duplicates
    required: dict[int, int] = {}
    for document in (*topic.returned, *find_gaps(topic)):
        if unjudged[document]:
            required.setdefault(groups[document], document)
    wanted = max(topic.remaining, len(required))
    return Owed(min(wanted, len(np.unique(groups[unjudged]))), list(required.values()))


def find_gaps(topic: TopicState) -> list[int]:
    """List the unjudged draws of a sample that meeting the target may no longer complete.

    That happens once a grade counts towards the target but not towards the sample, as those do
    that follow a draw whose answer was withdrawn.
    """
    if (sample := topic.sample) is None:
        return []
    attribution, judged = attribute_judgments(topic, sample), topic.judged
    asked = set(topic.asked)
    if judged[list(asked)].sum() <= len(attribution.mtc_judged) + attribution.judged_draws:
        return []
    gaps, needed, unjudged = [], sample.size, topic.unjudged
    for document in dict.fromkeys(sample.documents):
        if not needed:
            break
        if unjudged[document]:
            gaps.append(document)
            unjudged &= ~topic.mark_duplicates([document])
            needed -= 1
        elif judged[document] and not attribution.certain[document]:
            needed -= document in asked
    return gaps
