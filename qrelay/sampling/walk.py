"""Going through a sample in draw order, to find the draws that it needs."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.sampling.sample import Extension, Sample


class DrawWalk:
    """One pass through a sample and then its extension.

    It skips certainty units, documents that cannot be judged, and those that it has met already.
    """

    def __init__(self, topic: TopicState, certain: NDArray[np.bool_]) -> None:
        self.topic, self.asked = topic, set(topic.asked)
        self.judged, self.unjudged = topic.judged, topic.unjudged
        self.skipped = certain | ~(self.judged | self.unjudged)

    def follow(self, part: Sample | Extension) -> Iterator[int]:
        """Yield the positions of the draws that give a part its judgments, made or still to make.

        A duplicate of a judged document is among them, but costs no judgment.
        """
        needed = part.size
        for position, document in enumerate(part.documents):
            if not needed:
                return
            if self.skipped[document]:
                continue
            yield position
            if self.unjudged[document]:
                self.skipped |= self.topic.mark_duplicates([document]) & self.unjudged
                needed -= 1
            else:
                self.skipped[document] = True
                needed -= document in self.asked

    def follow_judged(self, part: Sample | Extension) -> tuple[list[int], int]:
        """Follow a part up to its first unjudged draw. Return the positions and their cost."""
        documents = part.documents
        positions = list(takewhile(lambda p: self.judged[documents[p]], self.follow(part)))
        return positions, sum(documents[p] in self.asked for p in positions)

    def find_next(self, part: Sample | Extension) -> int:
        """Find the position of the draw that a part would use next, or else its length."""
        usable = (p for p, document in enumerate(part.documents) if not self.skipped[document])
        return next(usable, len(part.documents))
