"""What an assessor gets to see next, worked out a few answers ahead."""

from dataclasses import dataclass, field
from typing import NamedTuple

from judging.assignments import leases
from judging.assignments.assignment_log import AssignmentLog, open_assignment_log
from judging.assignments.sources import Answers
from judging.assignments.worklist import Worklist
from judging.models import Assignment, Document

# The document on show and the two after it are known for every answer.
FORK_LEVELS = 3
# As many documents as can be judged with no connection.
LINE_LENGTH = 8


class PrefetchTree(NamedTuple):
    document: str
    if_not_relevant: "PrefetchTree | None"
    if_relevant: "PrefetchTree | None"

    @property
    def documents(self) -> list[str]:
        after = filter(None, (self.if_not_relevant, self.if_relevant))
        return [self.document, *(document for fork in after for document in fork.documents)]


@dataclass
class Prefetch:
    """Has one shape whatever the strategy, and for second opinions and gold documents too."""

    assignment: Assignment
    done: int = 0
    total: int = 0
    fork: PrefetchTree | None = None
    # What to go on with where the forks end.
    line: list[str] = field(default_factory=list)

    @property
    def nearest(self) -> list[str]:
        """The document that is due, and the next for either answer."""
        forks = [self.fork, self.fork.if_not_relevant, self.fork.if_relevant] if self.fork else []
        return [fork.document for fork in forks if fork]

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys([*(self.fork.documents if self.fork else []), *self.line]))


def look_ahead(
    assignment: Assignment, levels: int = FORK_LEVELS, length: int = LINE_LENGTH
) -> Prefetch:
    with open_assignment_log(assignment.assessor, assignment.pk) as log:
        return offer_documents(log, levels, length)


def offer_documents(
    log: AssignmentLog, levels: int = FORK_LEVELS, length: int = LINE_LENGTH
) -> Prefetch:
    """Notes which documents it gives out, and completes an assignment that has none left."""
    assignment = log.assignment
    outlook = Prefetch(assignment)
    worklist = Worklist.load(log)
    if worklist is None or assignment.assessor.is_excluded:
        return outlook
    outlook.done, outlook.total = worklist.done, worklist.total
    if assignment.ended_at:
        return outlook
    if worklist.is_finished:
        leases.complete(assignment)
        return outlook
    outlook.fork = grow_fork(worklist, {}, levels, assignment.topic.campaign.min_grade)
    outlook.line = draw_line(worklist, length)
    offered = list(dict.fromkeys(assignment.offered + outlook.documents))
    if offered != assignment.offered:
        assignment.offered = offered
        assignment.save(update_fields=["offered"])
    return outlook


def next_document(assignment: Assignment) -> Document | None:
    """None once the assignment has ended, and while the worker has yet to plan its topic."""
    fork = look_ahead(assignment, levels=1, length=0).fork
    return assignment.assessor.campaign.documents.get(key=fork.document) if fork else None


def grow_fork(
    worklist: Worklist, imagined: Answers, levels: int, min_grade: int
) -> PrefetchTree | None:
    document = worklist.next_document(imagined) if levels else None
    if document is None:
        return None
    if_not_relevant, if_relevant = (
        grow_fork(worklist, {**imagined, document: grade}, levels - 1, min_grade)
        for grade in (0, min_grade)
    )
    return PrefetchTree(document, if_not_relevant, if_relevant)


def draw_line(worklist: Worklist, length: int) -> list[str]:
    """The documents that follow if none is relevant, as most are not."""
    imagined: dict[str, int] = {}
    while len(imagined) < length and (document := worklist.next_document(imagined)):
        imagined[document] = 0
    return list(imagined)
