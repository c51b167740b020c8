"""All that strategies and estimators may know about a topic."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.samples import Sample

# Never asked for again, and of unknown relevance: not a grade of 0.
CANNOT_JUDGE = -2


@dataclass(frozen=True, eq=False)
class TopicState:
    """Arrays hold one entry for each document of the pool."""

    topic: str
    pool: Pool
    grades: NDArray[np.int16]
    min_grade: int = 1
    target: int = 0
    # What assessors answered, in order. Only these count towards the target.
    asked: tuple[int, ...] = ()
    # Grades that came from a file, and so owe nothing to the sample.
    imported: tuple[int, ...] = ()
    sample: Sample | None = None
    # Any model's grades or scores; NaN where it gave none.
    machine_labels: NDArray[np.float64] | None = None
    # Documents with equal numbers here have the same text, and share one judgment.
    duplicates: NDArray[np.intp] | None = None

    @classmethod
    def blank(cls, topic: str, pool: Pool, *, min_grade: int = 1, target: int = 0) -> Self:
        return cls(topic, pool, np.full(len(pool), UNJUDGED, np.int16), min_grade, target)

    @property
    def judged(self) -> NDArray[np.bool_]:
        return self.grades >= 0

    @property
    def relevant(self) -> NDArray[np.bool_]:
        return self.grades >= self.min_grade

    @property
    def unjudged(self) -> NDArray[np.bool_]:
        return self.grades == UNJUDGED

    @property
    def remaining(self) -> int:
        """Judgments still owed to the target. "Cannot judge" pays off none of them."""
        return max(0, self.target - int(self.judged[list(self.asked)].sum()))

    def with_answer(self, document: int, grade: int) -> Self:
        grades = self.grades.copy()
        if self.duplicates is not None:
            grades[(self.duplicates == self.duplicates[document]) & self.unjudged] = grade
        grades[document] = grade
        return replace(self, grades=grades, asked=(*self.asked, document))
