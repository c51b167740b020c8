"""The documents that an assignment asks for: its source's, with gold documents mixed in."""

import math
from typing import Self

from django.db.models import QuerySet

from judging.assignments.assignment_log import AssignmentLog
from judging.assignments.sources import Answers, DocumentSource, PlanSource, SecondOpinionSource
from judging.database.compiled import compiled_query
from judging.log.current import JudgmentRole
from judging.models import Topic
from qrelay.sampling.seeds import topic_rng
from qrelay.strategies.plans import Plan

# The maximum number of gold documents per judgment that a topic needs.
GOLD_SHARE = 0.25
# A random stream of its own keeps these draws independent of the strategies'.
GOLD_STREAM = -1


class Worklist:
    """An assignment's progress, and its next document after any further answers."""

    def __init__(self, log: AssignmentLog, source: DocumentSource) -> None:
        self.source = source
        own_entries = (own.entry for own in log.own_answers.values())
        own_roles = [entry.role for entry in own_entries if entry.grade is not None]
        self.graded = count_graded(source.answers)
        self.current_document, remaining = source.pick({}), source.owed
        # An assessor who continues a topic skips the gold in the part that others judged.
        by_others = self.graded - own_roles.count(log.role)
        self.gold = {
            document: position
            for document, position in place_gold(log, self.graded + remaining).items()
            if remaining and position >= by_others
            if document not in log.own_answers and document not in source.answers
        }
        self.done = self.graded + own_roles.count(JudgmentRole.GOLD_CHECK)
        self.total = self.done + remaining + len(self.gold)

    @classmethod
    def load(cls, log: AssignmentLog) -> Self | None:
        """Load the worklist, or None until the worker has planned the topic's current target."""
        if log.role == JudgmentRole.SECOND:
            return cls(log, SecondOpinionSource(log.current, log.gold))
        # Gold is read before the pool, which an import extends first.
        topic, gold = log.topic, log.gold
        [(plan, pool)] = read_plan_and_pool(topic.pk)
        if plan is None or plan.target < topic.target + topic.top_up:
            return None
        return cls(log, PlanSource(plan, pool, log.current, gold))

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    def next_document(self, hypothetical: Answers) -> str | None:
        """Return the document that would be next if these answers were stored too."""
        picked = {
            document: grade for document, grade in hypothetical.items() if document not in self.gold
        }
        document = self.source.pick(picked) if picked else self.current_document
        if document is None:
            return None
        reached = self.graded + count_graded(picked)
        gold = (key for key, position in self.gold.items() if position <= reached)
        return next((key for key in gold if key not in hypothetical), document)


@compiled_query
def read_plan_and_pool(topic_id: int) -> QuerySet[Topic, tuple[Plan | None, list[str]]]:
    return Topic.objects.filter(pk=topic_id).values_list("stored_plan__plan", "pool__documents")


def count_graded(answers: Answers) -> int:
    return sum(grade is not None for grade in answers.values())


def place_gold(log: AssignmentLog, length: int) -> dict[str, int]:
    """Choose gold documents, and how many of the topic's `length` grades come before each."""
    if not log.gold:
        return {}
    rng = topic_rng(log.topic.campaign.seed, log.topic.key, GOLD_STREAM)
    chosen = rng.permutation(len(log.gold))[: math.ceil(length * GOLD_SHARE)]
    return {log.gold[index]: int(rng.random() * length) for index in chosen}
