"""What an assignment asks for: its source's documents, with gold documents mixed in unseen."""

import math
from typing import Self

from judging.assignments.assignment_log import AssignmentLog
from judging.assignments.sources import Answers, DocumentSource, PlanSource, SecondOpinionSource
from judging.log.current import Role
from judging.models import Topic
from qrelay.sampling.seeds import topic_rng
from qrelay.strategies.plans import Plan

# The most gold documents that a topic gets, for each judgment that it needs.
GOLD_SHARE = 0.25
# Keeps these draws apart from the strategies'.
GOLD_STREAM = -1


class Worklist:
    def __init__(self, log: AssignmentLog, source: DocumentSource) -> None:
        self.source = source
        own_grades = [entry.role for entry, _ in log.own.values() if entry.grade is not None]
        self.graded = count_graded(source.answers)
        self.due, owed = source.pick({})
        # Someone who carries on is not sent the gold of the part that others judged.
        by_others = self.graded - own_grades.count(log.role)
        self.gold = {
            document: place
            for document, place in place_gold(log, self.graded + owed).items()
            if owed and place >= by_others
            if document not in log.own and document not in source.answers
        }
        self.done = self.graded + own_grades.count(Role.CHECK)
        self.total = self.done + owed + len(self.gold)

    @classmethod
    def load(cls, log: AssignmentLog) -> Self | None:
        """None until the worker has planned the topic for its present target."""
        if log.role == Role.SECOND:
            return cls(log, SecondOpinionSource(log.current, log.gold))
        topic = log.topic
        stored = Topic.objects.filter(pk=topic.pk).values_list("queue__plan", "pool__documents")
        plan, pool = stored.get()
        if plan is None or plan["target"] < topic.target + topic.top_up:
            return None
        return cls(log, PlanSource(Plan.from_json(plan), pool, log.current))

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    def next_document(self, imagined: Answers) -> str | None:
        """What would be due if these answers were given too."""
        picked = {
            document: code for document, code in imagined.items() if document not in self.gold
        }
        document = self.source.pick(picked).document if picked else self.due
        if document is None:
            return None
        reached = self.graded + count_graded(picked)
        due = (key for key, place in self.gold.items() if place <= reached and key not in imagined)
        return next(due, document)


def count_graded(answers: Answers) -> int:
    return sum(code >= 0 for code in answers.values())


def place_gold(log: AssignmentLog, length: int) -> dict[str, int]:
    """For each gold document used, how many of the topic's `length` grades come before it."""
    if not log.gold:
        return {}
    rng = topic_rng(log.topic.campaign.seed, log.topic.key, GOLD_STREAM)
    chosen = rng.permutation(len(log.gold))[: math.ceil(length * GOLD_SHARE)]
    return {log.gold[index]: int(rng.random() * length) for index in chosen}
