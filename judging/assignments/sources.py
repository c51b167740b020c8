"""The sources of an assignment's documents: a strategy's plan, or the first opinion."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from judging.log.current import CurrentJudgments, JudgmentRole
from qrelay.strategies.plans import Plan

# By document: a grade, or None for "cannot judge".
Answers = Mapping[str, int | None]


class Pick(NamedTuple):
    """The next document, or None if the source has no more."""

    document: str | None
    # Grades still to give, this one included.
    remaining: int


class DocumentSource(Protocol):
    """Chooses an assignment's documents, one at a time."""

    # The answers that are stored already.
    answers: Answers

    def pick(self, hypothetical: Answers) -> Pick:
        """Pick the document that would be next if the `hypothetical` answers were stored too."""


class PlanSource:
    """The documents of a first opinion, which follow the plan that the worker stored."""

    def __init__(self, plan: Plan, pool: list[str], current: CurrentJudgments) -> None:
        self.plan = plan
        self.pool = pool
        self.positions = {document: position for position, document in enumerate(pool)}
        official = current.official()
        self.answers: Answers = {document: official[document].grade for document in current.asked}
        self.known = self.by_position(self.answers)

    def pick(self, hypothetical: Answers) -> Pick:
        # The reserve shows whether the pool ends before the target, which only progress needs.
        reserve = 0 if hypothetical else self.plan.target
        upcoming = self.plan.upcoming(self.known | self.by_position(hypothetical), reserve)
        if upcoming.document is None:
            return Pick(None, 0)
        return Pick(
            self.pool[upcoming.document], min(upcoming.remaining, 1 + len(upcoming.reserve))
        )

    def by_position(self, answers: Answers) -> dict[int, int | None]:
        return {self.positions[document]: grade for document, grade in answers.items()}


class SecondOpinionSource:
    """The documents of a second opinion: those that the first opinion graded."""

    def __init__(self, current: CurrentJudgments, gold: list[str]) -> None:
        self.answers: Answers = {
            key: entry.grade for key, entry in current.of(JudgmentRole.SECOND).items()
        }
        graded = (
            key for key, entry in current.of(JudgmentRole.FIRST).items() if entry.grade is not None
        )
        skipped = {*self.answers, *gold}
        self.unjudged = [document for document in graded if document not in skipped]

    def pick(self, hypothetical: Answers) -> Pick:
        unjudged = [document for document in self.unjudged if document not in hypothetical]
        return Pick(unjudged[0] if unjudged else None, len(unjudged))
