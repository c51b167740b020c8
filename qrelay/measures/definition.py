"""What defines a measure, and a measure with its parameters set."""

from collections.abc import Callable, Collection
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
    # A level of recall, in place of a rank.
    RECALL = "@recall"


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
    # What combines the topics' scores, if it is not their arithmetic mean.
    aggregate: Callable[[Collection[float]], float] | None = None
    # Whether it is computed only from qrels and whole runs, and never estimated.
    is_qrels_only: bool = False

    @property
    def names(self) -> list[str]:
        """Every name that it is known by."""
        names = (self.name, *self.aliases, self.trec_eval_name, self.trec_eval_cutoff_name)
        return list(filter(None, names))

    @property
    def takes_judged_only(self) -> bool:
        """Whether it can score a run from which the unjudged documents are removed."""
        return bool(self.plain or self.diversity) and not self.describes_judgments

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
    # nDCG's gain: "log2" for the grade, or "exp-log2" for 2^grade - 1.
    dcg: str = "log2"
    recall: float = 0
    # Whether unjudged documents are first removed from the run (a condensed list).
    judged_only: bool = False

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

    @property
    def is_qrels_only(self) -> bool:
        """Whether no estimator has a formula for it."""
        return self.definition.is_qrels_only or self.judged_only or self.dcg != "log2"

    @property
    def settings(self) -> str:
        """The parameters that differ from their defaults, as its name has them."""
        return ",".join(
            f"{name}={getattr(self, name)!r}"
            for name in (*self.definition.parameters, "judged_only")
            if getattr(self, name) != self._field_defaults[name]
        )

    def with_min_grade(self, min_grade: int) -> "Measure":
        """Apply a default minimum grade. A default of 1 leaves graded gains as they are."""
        return self if self.rel or min_grade == 1 else self._replace(rel=min_grade)

    def without_min_grade(self) -> "Measure":
        """Drop `rel`, for topics that carry it themselves, unless it is what makes gains binary."""
        is_needed = self.definition.is_graded and not self.uses_grades
        return self if is_needed else self._replace(rel=None)

    def __str__(self) -> str:
        name = f"{self.name}({self.settings})" if self.settings else self.name
        if self.definition.cutoff == Cutoff.RECALL:
            return f"{name}@{self.recall}"
        return f"{name}@{self.cutoff}" if self.cutoff else name
