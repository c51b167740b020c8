"""What defines a measure, and a measure with its parameters set."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import DocumentRanks
from qrelay.measures.inputs.matches import Floats, Ints, Match, RankedGrades
from qrelay.measures.inputs.probabilities import ExpectedScores, PoolRanks
from qrelay.measures.inputs.sessions import SessionTopic
from qrelay.measures.inputs.strata import StratifiedTopic
from qrelay.measures.inputs.subtopics import SubtopicJudgments

# The fields of `MeasureDefinition` that hold a formula.
FormName = Literal["plain", "weighted", "expected", "stratified", "diversity", "session"]


class Cutoff(Enum):
    """Whether a measure takes a rank cutoff. The value is how messages show that."""

    NEVER = ""
    OPTIONAL = "[@k]"
    REQUIRED = "@k"


@dataclass(frozen=True, eq=False)
class MeasureDefinition:
    """A measure's names, and its formula for each kind of judgments that it supports."""

    name: str
    cutoff: Cutoff
    # The fields of `Measure` that its name may set, as in RBP(p=0.8).
    parameters: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    # What trec_eval prints without a cutoff, and before one.
    trec_eval_name: str | None = None
    trec_eval_cutoff_name: str | None = None

    # From qrels, with unjudged documents as not relevant.
    plain: Callable[[Match, "Measure"], Floats] | None = None
    # From a sample, with each judgment weighted by 1 / inclusion probability (Horvitz-Thompson).
    # A match's sums apply the weights, so this is usually the plain formula again.
    weighted: Callable[[Match, "Measure"], Floats] | None = None
    # From the probability that each document reaches each gain level (documents by levels).
    expected: Callable[[PoolRanks, Floats, "Measure"], ExpectedScores] | None = None
    # From a stratified sample of the pool, as in NIST's sample_eval.
    stratified: Callable[[StratifiedTopic, DocumentRanks, "Measure"], float] | None = None
    # From subtopic qrels.
    diversity: Callable[[RankedGrades, SubtopicJudgments, "Measure"], Floats] | None = None
    # From session qrels, for pairs of lists.
    session: Callable[[SessionTopic, Ints, Ints, "Measure"], Floats] | None = None

    # Whether gains depend on the grade, and not only on whether a document is relevant.
    is_graded: bool = False
    # The gain of each grade, if they are graded.
    gain: Callable[[NDArray[Any]], Floats] = np.asarray
    # Whether it divides by the number of relevant documents, or by an ideal ranking's gain. From
    # a sample either is a biased ratio, and the first has no value if nothing relevant is drawn.
    divides_by_relevant: bool = False
    divides_by_ideal: bool = False
    # Whether it tells judged non-relevant documents from unjudged ones.
    needs_nonrelevant: bool = False
    # Whether it describes the judgments and not the run's quality, and so fits any kind of them.
    describes_judgments: bool = False
    # Whether its mean gives an equal share to each judgment target, and not to each topic.
    averages_by_target: bool = False

    def supports(self, form: FormName) -> bool:
        return getattr(self, form) is not None

    def __str__(self) -> str:
        return self.name + self.cutoff.value


class Measure(NamedTuple):
    """A measure with its cutoff and parameters, such as AP(rel=2)@100."""

    definition: MeasureDefinition
    cutoff: int | None = None
    # The minimum relevant grade, where one is set.
    rel: int | None = None
    p: float = 0.9
    alpha: float = 0.5
    beta: float = 0.5

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def min_grade(self) -> int:
        return self.rel or 1

    @property
    def uses_grades(self) -> bool:
        """Whether gains are graded. Setting `rel` makes them binary, in a measure that takes it."""
        return self.definition.is_graded and not (self.rel and "rel" in self.definition.parameters)

    def with_min_grade(self, min_grade: int) -> "Measure":
        """Apply a default minimum grade. A default of 1 leaves graded gains as they are."""
        return self if self.rel or min_grade == 1 else self._replace(rel=min_grade)

    def without_min_grade(self) -> "Measure":
        """Drop `rel`, for topics that carry it themselves, unless it is what makes gains binary."""
        is_needed = self.definition.is_graded and not self.uses_grades
        return self if is_needed else self._replace(rel=None)

    def __str__(self) -> str:
        settings = ",".join(
            f"{name}={getattr(self, name)}"
            for name in self.definition.parameters
            if getattr(self, name) != self._field_defaults[name]
        )
        cutoff = f"@{self.cutoff}" if self.cutoff else ""
        return f"{self.name}({settings}){cutoff}" if settings else f"{self.name}{cutoff}"
