"""The judgments that a topic is still owed, from its state alone."""

from typing import NamedTuple

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.sampling.inclusion import Attribution, attribute_judgments
from qrelay.sampling.sample import Sample
from qrelay.sampling.walk import DrawWalk

# How many documents to list beyond those that are owed, to replace any that cannot be judged.
SPARE_DOCUMENTS = 20


class Owed(NamedTuple):
    """How many more grades a topic needs. It is finished when that is none."""

    grades: int
    # The documents that need an answer even if the target is met.
    required: list[int]
    # How many grades the pool can take beyond those.
    room: int


def find_owed(topic: TopicState) -> Owed:
    """Find what it takes to meet the target, complete the sample and answer returned documents."""
    unjudged = topic.unjudged
    groups = np.arange(len(unjudged)) if topic.duplicates is None else topic.duplicates
    required: dict[int, int] = {}
    for document in (*topic.returned, *find_gaps(topic)):
        if unjudged[document]:
            required.setdefault(groups[document], document)
    possible = len(np.unique(groups[unjudged]))
    grades = min(max(topic.remaining, len(required)), possible)
    return Owed(grades, list(required.values()), possible - grades)


def find_gaps(topic: TopicState) -> list[int]:
    """List the unjudged draws of a sample that meeting the target may no longer complete.

    That happens once a grade counts towards the target but not towards the sample, as those do
    that follow a draw whose answer was withdrawn, and as that of a returned document may.
    """
    if (sample := topic.sample) is None:
        return []
    attribution = attribute_judgments(topic, sample)
    counted = len(attribution.mtc_judged) + attribution.judged_draws + attribution.extension.judged
    is_on_course = topic.judged[list(topic.asked)].sum() <= counted
    if is_on_course and not topic.unjudged[list(topic.returned)].any():
        return []
    return list_missing_draws(topic, sample, attribution)


def list_missing_draws(topic: TopicState, sample: Sample, attribution: Attribution) -> list[int]:
    """List the unjudged documents that would complete a sample and then its extension."""
    walk = DrawWalk(topic, attribution.certain)
    needed = (part.documents[p] for part in (sample, sample.extension) for p in walk.follow(part))
    return [document for document in needed if walk.unjudged[document]]


def is_sample_complete(topic: TopicState) -> bool:
    """Say whether a topic's sample, if it has one, waits for no draw and no pick of MTC's."""
    if (sample := topic.sample) is None:
        return True
    if not topic.unjudged[: sample.frame_documents].any():
        return True
    attribution = attribute_judgments(topic, sample)
    has_picks = len(attribution.mtc_judged) >= sample.mtc_size
    return has_picks and not list_missing_draws(topic, sample, attribution)
