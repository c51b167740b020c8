"""Judgments, of every kind that a file can hold."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, Self, TypeVar

from qrelay.data.topics import sort_topics
from qrelay.errors import InputError

T = TypeVar("T")
# By topic, then by document.
ByPair = dict[str, dict[str, T]]

SUBTOPIC_RULES = ("first", "highest")


class QrelsKind(StrEnum):
    PLAIN = "qrels"
    PRELS = "prels"
    STRATIFIED = "stratified qrels"
    SUBTOPICS = "subtopic qrels"
    SESSION = "session qrels"
    PROBABILITIES = "probabilities"


# The Million Query track's codes for how a document was chosen.
GREEDY, SAMPLED, BOTH = 0, 1, 2


class Draw(NamedTuple):
    """How a document of a prels file was chosen: NIST's method code, and its chance."""

    method: int
    pi: float


class Forecast(NamedTuple):
    """A document's chance of being relevant, and of having at least grade 1, 2 and so on."""

    relevant: float
    at_least: tuple[float, ...]


@dataclass(frozen=True, repr=False)
class Qrels:
    """A negative grade means pooled but not judged. Each kind fills its own field besides."""

    # Of a session, the first query's grades. Of subtopic qrels, each document's highest.
    grades: ByPair[int]
    kind: QrelsKind = QrelsKind.PLAIN
    draws: ByPair[Draw] = field(default_factory=dict)
    strata: ByPair[str] = field(default_factory=dict)
    # Each document's grade by subtopic.
    subtopics: ByPair[dict[str, int]] = field(default_factory=dict)
    # Of a session, the grades for the reformulation.
    second_grades: ByPair[int] = field(default_factory=dict)
    probabilities: ByPair[Forecast] = field(default_factory=dict)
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

    def targets(self) -> dict[str, int]:
        """Prels do not state a topic's target. The Million Query track's were powers of two."""
        return {t: max(8, 1 << (len(by) - 1).bit_length()) for t, by in self.grades.items()}

    def ad_hoc(self, rule: str | None = None) -> Self:
        """One grade a document. Subtopics that disagree need a rule: "first" or "highest"."""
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
                        "--subtopic-rule first or --subtopic-rule highest."
                    )


def _first_grades(judged: dict[str, dict[str, int]]) -> dict[str, int]:
    first, *_ = sort_topics({subtopic for by in judged.values() for subtopic in by} or {""})
    return {document: by.get(first, 0) for document, by in judged.items()}
