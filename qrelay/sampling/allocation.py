"""Dividing further judgments among topics."""

import heapq
from collections.abc import Sequence

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.sampling.owed import find_owed


def count_room(topic: TopicState) -> int:
    """Count the judgments that a topic's pool can take beyond those that it is owed."""
    groups = np.arange(len(topic.pool)) if topic.duplicates is None else topic.duplicates
    return max(0, len(np.unique(groups[topic.unjudged])) - find_owed(topic).grades)


def allocate_in_proportion(
    count: int, weights: Sequence[int], sizes: Sequence[int], room: Sequence[int]
) -> list[int]:
    """Divide `count` judgments so that the topics' sizes come closest to the ratio of the weights.

    No topic gets more than its room. It looks at no grade, so it cannot bias a sample.
    """
    extras = [0] * len(sizes)
    queue = [((sizes[t] + 0.5) / weights[t], t) for t in range(len(sizes)) if room[t]]
    heapq.heapify(queue)
    for _ in range(min(count, sum(room))):
        priority, topic = heapq.heappop(queue)
        extras[topic] += 1
        if extras[topic] < room[topic]:
            heapq.heappush(queue, (priority + 1 / weights[topic], topic))
    return extras
