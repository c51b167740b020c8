"""Where an assignment's documents come from. A source says what any answers would lead to."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from judging.log.current import CurrentJudgments, Role
from qrelay.strategies.plans import Plan

# By document: a grade, or CANNOT_JUDGE.
Answers = Mapping[str, int]


class Pick(NamedTuple):
    document: str | None
    # Grades still to give, this one included.
    owed: int


class DocumentSource(Protocol):
    answers: Answers

    def pick(self, imagined: Answers) -> Pick: ...


class PlanSource:
    """A first opinion follows the worker's plan."""

    def __init__(self, plan: Plan, pool: list[str], current: CurrentJudgments) -> None:
        self.plan = plan
        self.pool = pool
        self.positions = {document: position for position, document in enumerate(pool)}
        official = current.official()
        self.answers: Answers = {document: official[document].code for document in current.asked}
        self.known = self.by_position(self.answers)

    def pick(self, imagined: Answers) -> Pick:
        # The reserve shows whether the pool ends before the target, which only progress needs.
        reserve = 0 if imagined else self.plan.target
        upcoming = self.plan.upcoming(self.known | self.by_position(imagined), reserve)
        if upcoming.document is None:
            return Pick(None, 0)
        return Pick(self.pool[upcoming.document], min(upcoming.owed, 1 + len(upcoming.reserve)))

    def by_position(self, answers: Answers) -> dict[int, int]:
        return {self.positions[document]: code for document, code in answers.items()}


class SecondOpinionSource:
    """A second opinion takes the documents that the first one graded."""

    def __init__(self, current: CurrentJudgments, gold: list[str]) -> None:
        self.answers: Answers = {key: entry.code for key, entry in current.of(Role.SECOND).items()}
        graded = (key for key, entry in current.of(Role.FIRST).items() if entry.grade is not None)
        passed = {*self.answers, *gold}
        self.left = [document for document in graded if document not in passed]

    def pick(self, imagined: Answers) -> Pick:
        left = [document for document in self.left if document not in imagined]
        return Pick(left[0] if left else None, len(left))
