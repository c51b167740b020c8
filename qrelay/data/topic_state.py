"""All that strategies and estimators may know about a topic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.sampling.sample import Sample


@dataclass(frozen=True, eq=False)
class TopicState:
    """A topic's pool and judgments. Arrays have an entry for each document of the pool."""

    topic: str
    pool: Pool
    # 0 or more, or `UNJUDGED` for a document that has no grade.
    grades: NDArray[np.int16]
    min_grade: int = 1
    # How many judgments the topic gets.
    target: int = 0
    # The documents that assessors answered, in order. Only these count towards the target.
    asked: tuple[int, ...] = ()
    # The documents whose grades came from a file, and so are independent of the sample.
    imported: tuple[int, ...] = ()
    sample: Sample | None = None
    # Any model's grades or scores; NaN where it gave none.
    machine_labels: NDArray[np.float64] | None = None
    # Each document's duplicate group. A group has identical text, and shares one judgment.
    duplicates: NDArray[np.intp] | None = None
    # Documents that have no text, or were answered "cannot judge". Their relevance is unknown,
    # and they are not asked for again.
    unjudgeable: tuple[int, ...] = ()
    # Documents whose "cannot judge" was withdrawn. They are asked for again, even past the target.
    returned: tuple[int, ...] = ()

    @classmethod
    def blank(cls, topic: str, pool: Pool, *, min_grade: int = 1, target: int = 0) -> Self:
        """Make the state of a topic that has no judgments."""
        return cls(topic, pool, np.full(len(pool), UNJUDGED, np.int16), min_grade, target)

    @property
    def judged(self) -> NDArray[np.bool_]:
        return self.grades >= 0

    @property
    def relevant(self) -> NDArray[np.bool_]:
        return self.grades >= self.min_grade

    @property
    def unjudged(self) -> NDArray[np.bool_]:
        """The documents that have no grade and can still be judged."""
        unjudged = self.grades == UNJUDGED
        unjudged[list(self.unjudgeable)] = False
        return unjudged

    @property
    def answers(self) -> dict[int, int | None]:
        """The grade of each document that assessors answered, or None for "cannot judge"."""
        return {d: int(self.grades[d]) if self.grades[d] >= 0 else None for d in self.asked}

    @property
    def remaining(self) -> int:
        """How many more grades the target needs."""
        return max(0, self.target - int(self.judged[list(self.asked)].sum()))

    def mark_duplicates(self, documents: Sequence[int]) -> NDArray[np.bool_]:
        """Make a mask of these documents and their duplicates."""
        if self.duplicates is not None:
            return np.isin(self.duplicates, self.duplicates[list(documents)])
        marked = np.zeros(len(self.pool), bool)
        marked[list(documents)] = True
        return marked

    def with_answer(self, document: int, grade: int | None) -> Self:
        """Add a grade, or None for "cannot judge". Unjudged duplicates share it."""
        answered = self.mark_duplicates([document]) & self.unjudged
        answered[document] = True
        grades, asked = self.grades.copy(), (*self.asked, document)
        grades[answered] = UNJUDGED if grade is None else grade
        skipped = np.flatnonzero(answered).tolist() if grade is None else []
        return replace(self, grades=grades, asked=asked, unjudgeable=(*self.unjudgeable, *skipped))
