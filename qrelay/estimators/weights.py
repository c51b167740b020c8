"""The topic weights of weighted MAP, as the Million Query track defined it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import TopicTarget


def find_reached_target(judgments: int, targets: Sequence[int]) -> TopicTarget:
    """Group a topic with the largest of the campaign's targets that its judgments have reached.

    One judgment must not claim a whole target's weight. So a topic below the smallest target
    counts in proportion to its judgments.
    """
    smallest = min(targets)
    reached = max((target for target in targets if target <= judgments), default=smallest)
    return TopicTarget(reached, min(1, judgments / smallest))


def target_weights(targets: Sequence[TopicTarget]) -> NDArray[np.float64]:
    """Weight the topics so that each target has the same total weight. The weights sum to 1.

    Pass only the topics that have a score: a weight depends on how many share the target.
    """
    _, groups, sizes = np.unique(
        [t.target for t in targets], return_inverse=True, return_counts=True
    )
    weights = np.array([target.progress for target in targets]) / sizes[groups]
    return weights / weights.sum()
