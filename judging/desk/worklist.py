"""What an assignment asks for: its source's documents, with gold documents mixed in unseen."""

import math
from typing import Any, Self

from judging.desk.sources import Answers, PlannedPicks, SameAgain, Source
from judging.models import Assignment, Gold, Judgment, Topic
from judging.standing import Role, Standing, read_standings
from qrelay.strategies.plans import Plan
from qrelay.strategies.seeds import topic_rng

# The most gold documents that a topic gets, for each judgment that it needs.
GOLD_SHARE = 0.25
# Keeps these draws apart from the strategies'.
GOLD_STREAM = -1
ANSWER_FIELDS = ("grade", "first_query_grade", "subtopics", "reason", "note", "passage")


class Worklist:
    def __init__(self, assignment: Assignment, source: Source, standing: Standing) -> None:
        self.source = source
        own = [
            entry
            for entry in standing.latest.values()
            if entry.assessor_id == assignment.assessor_id
        ]
        checks = {entry.document: entry.code for entry in own if entry.role == Role.CHECK}
        self.graded = count_grades(source.answers)
        owed = source.pick({}).owed
        places = place_gold(assignment.topic, self.graded + owed)
        # Someone who carries on is not sent the gold of the part that others judged.
        by_others = self.graded - sum(
            entry.role == role_of(assignment) and entry.grade is not None for entry in own
        )
        taken = {*checks, *standing.asked}
        self.gold = {
            document: place
            for document, place in places.items()
            if owed and place >= by_others and document not in taken
        }
        self.done = self.graded + count_grades(checks)
        self.total = self.done + owed + len(self.gold)

    @classmethod
    def load(cls, assignment: Assignment) -> Self | None:
        """None until the worker has planned the topic for its present target."""
        topic = assignment.topic
        log = Judgment.objects.filter(topic=topic, assessor__isnull=False)
        standing = read_standings(log)[topic.pk]
        if assignment.is_second_opinion:
            return cls(assignment, SameAgain(standing), standing)
        # Read after the log, so that the pool holds every document that was answered.
        stored = Topic.objects.filter(pk=topic.pk).values_list("queue__plan", "pool__documents")
        plan, pool = stored.get()
        if plan is None or plan["target"] < topic.target + topic.top_up:
            return None
        return cls(assignment, PlannedPicks(Plan.from_json(plan), pool, standing), standing)

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    def next_document(self, imagined: Answers) -> str | None:
        """What would be due if these answers were given too."""
        picked = {
            document: code for document, code in imagined.items() if document not in self.gold
        }
        document = self.source.pick(picked).document
        if document is None:
            return None
        reached = self.graded + count_grades(picked)
        due = (key for key, place in self.gold.items() if place <= reached and key not in imagined)
        return next(due, document)


def count_grades(answers: Answers) -> int:
    return sum(code >= 0 for code in answers.values())


def role_of(assignment: Assignment) -> str:
    return Role.SECOND if assignment.is_second_opinion else Role.FIRST


def place_gold(topic: Topic, length: int) -> dict[str, int]:
    """For each gold document used, how many of the topic's `length` grades come before it."""
    gold = sorted(Gold.objects.filter(topic=topic).values_list("document", flat=True))
    if not gold:
        return {}
    rng = topic_rng(topic.campaign.seed, topic.key, GOLD_STREAM)
    chosen = rng.permutation(len(gold))[: math.ceil(length * GOLD_SHARE)]
    return {gold[index]: int(rng.random() * length) for index in chosen}


def read_own_answers(assignment: Assignment) -> dict[str, dict[str, Any]]:
    """The assessor's answers that stand, by document, in the order first given."""
    log = Judgment.objects.filter(
        topic_id=assignment.topic_id,
        assessor_id=assignment.assessor_id,
        role__in=[role_of(assignment), Role.CHECK],
    )
    answers: dict[str, dict[str, Any]] = {}
    for row in log.order_by("pk").values("document", "role", "answer", *ANSWER_FIELDS):
        if row["answer"] == Judgment.Answer.UNDO:
            answers.pop(row["document"], None)
        else:
            answers[row["document"]] = row
    return answers
