"""Judgments, of every kind that a file can hold."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple, Self, TypeVar

from qrelay.data.topics import match_topics, sort_topics
from qrelay.errors import InputError
from qrelay.wording import count_of

T = TypeVar("T")
# By topic, then by document.
ByPair = dict[str, dict[str, T]]

# The grade of a document that is pooled but has no judgment, as in trec_eval.
UNJUDGED = -1
# What marks an inferred grade in a file: this in column 2, or, where that column holds the
# subtopic, this before the grade. ndeval takes only digits, and reads 01 as 1.
INFERRED_MARK = "E"
INFERRED_GRADE_PREFIX = "0"
SUBTOPIC_RULES = ("first", "highest")


class QrelsKind(StrEnum):
    """The kinds of judgments, by the names that messages use."""

    PLAIN = "qrels"
    PRELS = "prels"
    STRATIFIED = "stratified qrels"
    SUBTOPICS = "subtopic qrels"
    SESSION = "session qrels"
    PROBABILITIES = "probabilities"


class SelectionMethod(IntEnum):
    """The Million Query track's codes for the method that selected a document."""

    MTC = 0
    STATAP = 1
    BOTH = 2


class Selection(NamedTuple):
    """How a document of a prels file was selected."""

    # A `SelectionMethod`, or another of NIST's codes.
    method: int
    # The inclusion probability.
    pi: float

    @property
    def weight(self) -> float:
        """The sampling weight. MTC's picks were certain to be judged, whatever `pi` says."""
        return 1.0 if self.method in (SelectionMethod.MTC, SelectionMethod.BOTH) else 1 / self.pi


class GradeProbabilities(NamedTuple):
    """A document's probability of being relevant, and of having at least grade 1, 2 and so on."""

    relevant: float
    at_least: tuple[float, ...]


class TopicTarget(NamedTuple):
    """A topic's place in weighted MAP, where each target has the same total weight."""

    # The number of judgments that it is grouped by.
    target: int
    # The fraction of a finished topic's weight that it has.
    progress: float = 1


@dataclass(frozen=True, repr=False)
class Qrels:
    """Relevance judgments. Every kind has `grades`, and most fill one more field.

    A grade of `UNJUDGED` means pooled but not judged. Some tracks grade junk pages -2.
    """

    # Of a session, the first query's grades. Of subtopic qrels, each document's highest.
    grades: ByPair[int]
    kind: QrelsKind = QrelsKind.PLAIN
    draws: ByPair[Selection] = field(default_factory=dict)
    strata: ByPair[str] = field(default_factory=dict)
    # Each document's grade by subtopic. Plain qrels have it too, if column 2 could be a subtopic.
    subtopics: ByPair[dict[str, int]] = field(default_factory=dict)
    # Of a session, the grades for the reformulation.
    second_grades: ByPair[int] = field(default_factory=dict)
    probabilities: ByPair[GradeProbabilities] = field(default_factory=dict)
    # Of completed qrels, the inferred grades. They are never in the other fields.
    inferred: "Qrels | None" = None
    # By topic. Only graded prels and some probabilities state targets.
    targets: dict[str, TopicTarget] = field(default_factory=dict)
    # The minimum relevant grade, which only graded prels state.
    min_grade: int | None = None
    # What the reader had to assume or skip.
    notes: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def from_subtopics(cls, subtopics: ByPair[dict[str, int]]) -> Self:
        grades = {
            topic: {document: max(by.values(), default=0) for document, by in judged.items()}
            for topic, judged in subtopics.items()
        }
        return cls(grades, QrelsKind.SUBTOPICS, subtopics=subtopics)

    def __repr__(self) -> str:
        return f"<Qrels: {self.kind}, {len(self.grades)} topics>"

    @property
    def has_several_subtopics(self) -> bool:
        """Whether any document is graded under more than one subtopic."""
        return any(len(by) > 1 for judged in self.subtopics.values() for by in judged.values())

    def count_grades(self) -> int:
        return sum(map(len, self.grades.values()))

    def with_topic_ids(self, known: Collection[str]) -> Self:
        """Spell the topics as `known` does, such as 007 for 7."""
        spellings = match_topics(self.grades, known)
        tables: dict[str, Any] = {
            name: {spellings.get(topic, topic): value for topic, value in table.items()}
            for name, table in vars(self).items()
            if isinstance(table, dict)
        }
        inferred = self.inferred and self.inferred.with_topic_ids(known)
        return replace(self, **tables, inferred=inferred)

    def with_inferred(self) -> Self:
        """Merge the inferred grades in, as other scorers do. A person's judgment prevails."""
        if not (inferred := self.inferred):
            return self
        return replace(
            self,
            grades=_merge(self.grades, inferred.grades),
            subtopics=_merge(self.subtopics, inferred.subtopics),
            second_grades=_merge(self.second_grades, inferred.second_grades),
            inferred=None,
        )

    def without_inferred(self) -> Self:
        """Drop the inferred grades, with a note that says how many there were."""
        if not self.inferred:
            return self
        if not self.grades:
            raise InputError("Every grade in the qrels is inferred. Give people's judgments.")
        count = count_of(self.inferred.count_grades(), "inferred grade")
        note = f"Skipped {count}: only people's judgments are used."
        return replace(self, inferred=None, notes=(*self.notes, note))

    def guess_targets(self) -> dict[str, int]:
        """Guess each topic's target. NIST's prels omit it, but those of 2008 were powers of two."""
        return {t: max(8, 1 << (len(by) - 1).bit_length()) for t, by in self.grades.items()}

    def ad_hoc(self, rule: str | None = None) -> Self:
        """Reduce to one grade per document. Where subtopics disagree, the rule decides."""
        if self.kind != QrelsKind.SUBTOPICS:
            return self
        if rule not in SUBTOPIC_RULES:
            self._refuse_disagreement()
        if rule != "first":
            return replace(self, kind=QrelsKind.PLAIN)
        grades = {topic: _first_grades(judged) for topic, judged in self.subtopics.items()}
        return replace(self, kind=QrelsKind.PLAIN, grades=grades)

    def _refuse_disagreement(self) -> None:
        for topic, judged in self.subtopics.items():
            for document, grades in judged.items():
                if len(set(grades.values())) > 1:
                    raise InputError(
                        f"Document {document} of topic {topic} has different grades under "
                        f"subtopics {', '.join(grades)} (column 2). Ask for a diversity measure "
                        "such as alpha_nDCG@10, or say which grade counts with "
                        "--subtopic-rule first or --subtopic-rule highest. If column 2 is a "
                        "judging round, add --qrels-fields round=2, and the latest counts."
                    )


def _merge(judged: ByPair[T], inferred: ByPair[T]) -> ByPair[T]:
    return {topic: inferred.get(topic, {}) | judged.get(topic, {}) for topic in judged | inferred}


def _first_grades(judged: dict[str, dict[str, int]]) -> dict[str, int]:
    first, *_ = sort_topics({subtopic for by in judged.values() for subtopic in by} or {""})
    return {document: by.get(first, 0) for document, by in judged.items()}
