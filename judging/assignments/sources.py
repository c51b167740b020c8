"""The sources of an assignment's documents: a strategy's plan, or the first opinion."""

from collections.abc import Mapping
from typing import Protocol

from judging.log.current import CurrentJudgments, JudgmentRole
from qrelay.strategies.plans import Plan

# By document: a grade, or None for "cannot judge".
Answers = Mapping[str, int | None]


class DocumentSource(Protocol):
    """Chooses an assignment's documents, one at a time."""

    # The answers that are stored already.
    answers: Answers
    # The grades still to give.
    owed: int

    def pick(self, hypothetical: Answers) -> str | None:
        """Pick the document that would be next if the `hypothetical` answers were stored too."""


class PlanSource:
    """The documents of a first opinion, which follow the plan that the worker stored."""

    def __init__(
        self, plan: Plan, pool: list[str], current: CurrentJudgments, gold: list[str]
    ) -> None:
        self.plan = plan
        self.pool = pool
        self.positions = {document: position for position, document in enumerate(pool)}
        official = current.official()
        self.answers: Answers = {document: official[document].grade for document in current.asked}
        # A document that became gold after the plan was made has its grade, and is passed over.
        passed_over = plan.documents.intersection(self.positions[key] for key in gold)
        self.known = dict.fromkeys(passed_over) | self.by_position(self.answers)
        self.owed = plan.count_owed(self.known)

    def pick(self, hypothetical: Answers) -> str | None:
        answers = self.known | self.by_position(hypothetical)
        document = self.plan.upcoming(answers, reserve=0).document
        return None if document is None else self.pool[document]

    def by_position(self, answers: Answers) -> dict[int, int | None]:
        return {self.positions[document]: grade for document, grade in answers.items()}


class SecondOpinionSource:
    """The documents of a second opinion: those that the first opinion graded."""

    def __init__(self, current: CurrentJudgments, gold: list[str]) -> None:
        self.answers: Answers = {
            key: entry.grade for key, entry in current.of(JudgmentRole.SECOND).items()
        }
        self.unjudged = current.lacking_second_opinion(gold)
        self.owed = len(self.unjudged)

    def pick(self, hypothetical: Answers) -> str | None:
        return next((key for key in self.unjudged if key not in hypothetical), None)
