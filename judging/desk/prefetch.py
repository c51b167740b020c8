"""Prefetching: the documents that an assessor will see next, computed a few answers ahead."""

from dataclasses import dataclass, field

from django.utils import timezone

from judging.assignments import leases
from judging.assignments.assignment_log import AssignmentLog, open_assignment_log
from judging.assignments.sources import Answers
from judging.assignments.worklist import Worklist
from judging.budget.spending import may_go_on
from judging.models import Assignment, Document

# The current document and the two after it are known for every answer.
TREE_DEPTH = 3
# The number of documents that can be judged offline.
FALLBACK_LENGTH = 8


@dataclass(frozen=True)
class PrefetchTree:
    """A decision tree: a document, and what follows each answer to it."""

    document: str
    # Also follows "cannot judge".
    if_not_relevant: "PrefetchTree | None" = None
    if_relevant: "PrefetchTree | None" = None

    @property
    def children(self) -> list["PrefetchTree"]:
        return [child for child in (self.if_not_relevant, self.if_relevant) if child]

    @property
    def documents(self) -> list[str]:
        return [self.document, *(key for child in self.children for key in child.documents)]


@dataclass
class Prefetch:
    """An assignment's progress and its next documents.

    It has the same shape for every strategy, for second opinions and for gold documents, so it
    reveals none of them.
    """

    done: int = 0
    total: int = 0
    tree: PrefetchTree | None = None
    # The documents to continue with where the tree ends.
    fallback: list[str] = field(default_factory=list)

    @property
    def next_documents(self) -> list[str]:
        """The current document, and the one that follows each answer to it."""
        return [node.document for node in (self.tree, *self.tree.children)] if self.tree else []

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys([*(self.tree.documents if self.tree else []), *self.fallback]))


def next_document(assignment: Assignment) -> Document | None:
    """Offer the document to judge now. None if the assignment has ended or is not yet planned."""
    tree = prefetch_documents(assignment, depth=1, length=0).tree
    return assignment.assessor.campaign.documents.get(key=tree.document) if tree else None


def prefetch_documents(
    assignment: Assignment, depth: int = TREE_DEPTH, length: int = FALLBACK_LENGTH
) -> Prefetch:
    """Run `offer_documents` in a transaction of its own."""
    with open_assignment_log(assignment.assessor, assignment.pk) as log:
        return offer_documents(log, depth, length)


def offer_documents(
    log: AssignmentLog, depth: int = TREE_DEPTH, length: int = FALLBACK_LENGTH
) -> Prefetch:
    """Compute the next documents and record them as offered.

    With none left, or no time left in the budget, end the assignment.
    """
    assignment = log.assignment
    worklist = Worklist.load(log)
    if worklist is None or assignment.assessor.is_excluded:
        return Prefetch()
    prefetch = Prefetch(worklist.done, worklist.total)
    if assignment.ended_at:
        return prefetch
    if worklist.is_finished:
        leases.complete(assignment)
        return prefetch
    if not may_go_on(log.topic.campaign, assignment.assessor):
        assignment.ended_at = timezone.now()
        assignment.save(update_fields=["ended_at"])
        return prefetch
    prefetch.tree = build_tree(worklist, {}, depth, assignment.topic.campaign.min_grade)
    prefetch.fallback = build_fallback(worklist, prefetch.tree, length)
    offered = list(dict.fromkeys(assignment.offered + prefetch.documents))
    if offered != assignment.offered:
        assignment.offered = offered
        assignment.save(update_fields=["offered"])
    return prefetch


def build_tree(
    worklist: Worklist, hypothetical: Answers, depth: int, min_grade: int
) -> PrefetchTree | None:
    """Build the tree of the documents that would follow the `hypothetical` answers."""
    document = worklist.next_document(hypothetical) if depth else None
    if document is None:
        return None
    if_not_relevant, if_relevant = (
        build_tree(worklist, {**hypothetical, document: grade}, depth - 1, min_grade)
        for grade in (0, min_grade)
    )
    return PrefetchTree(document, if_not_relevant, if_relevant)


def build_fallback(worklist: Worklist, tree: PrefetchTree | None, length: int) -> list[str]:
    """List the documents that follow if none is relevant, which is the most likely case."""
    hypothetical: dict[str, int] = {}
    # The tree has the first few already.
    while tree and len(hypothetical) < length:
        hypothetical[tree.document] = 0
        tree = tree.if_not_relevant
    while len(hypothetical) < length and (document := worklist.next_document(hypothetical)):
        hypothetical[document] = 0
    return list(hypothetical)
