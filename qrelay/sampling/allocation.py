"""Dividing further judgments among topics."""

import heapq
from collections.abc import Sequence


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
