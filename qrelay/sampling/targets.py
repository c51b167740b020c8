"""How many judgments each topic gets."""

from collections.abc import Sequence

import numpy as np


def assign_targets(
    topic_count: int,
    targets: Sequence[int],
    rng: np.random.Generator,
    categories: Sequence[str] | None = None,
) -> list[int]:
    """Assign targets to topics at random, so that each target gets about as many judgments.

    Each category gets its share of each target.
    """
    order = rng.permutation(topic_count).tolist()
    if categories is not None:
        order.sort(key=categories.__getitem__)
    dealt = dict(zip(order, _interleave(topic_count, sorted(set(targets))), strict=True))
    return [dealt[topic] for topic in range(topic_count)]


def _interleave(count: int, targets: Sequence[int]) -> list[int]:
    """List `count` targets, in an order that keeps their totals balanced at every point."""
    shares = dict.fromkeys(targets, 0)
    for _ in range(count):
        shares[min(shares, key=lambda target: shares[target] * target)] += 1
    places = [((i + 0.5) / share, target) for target, share in shares.items() for i in range(share)]
    return [target for _, target in sorted(places)]
