"""Groups of topics by category, for the reliability and cost tables."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judging.models import Topic

ALL_TOPICS = "All topics"


MAX_CATEGORIES = 24


def categorise(topics: Sequence[Topic]) -> dict[str, NDArray[np.bool_]]:
    """Map the largest categories to masks of topics. Each has two topics or more, but not all."""
    members = defaultdict(list)
    for row, topic in enumerate(topics):
        for name, value in topic.categories.items():
            members[f"{name}: {value}"].append(row)
    usable = [name for name, rows in members.items() if 2 <= len(rows) < len(topics)]
    largest = sorted(usable, key=lambda name: -len(members[name]))[:MAX_CATEGORIES]
    return {name: np.isin(np.arange(len(topics)), members[name]) for name in sorted(largest)}
