"""Adding the subtopics that an assessor finds while judging."""

from django.db import transaction

from judging.assignments.leases import holds_topic
from judging.kinds import kind_of
from judging.models import Assignment, Subtopic, Topic
from qrelay.errors import InputError

MAX_SUBTOPICS = 100


@transaction.atomic
def add_subtopic(assignment: Assignment, text: str) -> list[Subtopic]:
    """Add a subtopic unless the topic has it already, and return all of the topic's subtopics."""
    campaign = assignment.assessor.campaign
    if not kind_of(campaign).has_subtopics:
        raise InputError("The topics of this campaign have no subtopics.")
    if assignment.assessor.is_excluded or not holds_topic(assignment):
        raise InputError("This topic is no longer assigned to you.")
    topic = Topic.objects.select_for_update(no_key=True).get(pk=assignment.topic_id)
    if any(known.text.casefold() == text.casefold() for known in topic.subtopics):
        return topic.subtopics
    if len(topic.subtopics) >= MAX_SUBTOPICS:
        raise InputError(f"A topic can have {MAX_SUBTOPICS} subtopics at most.")
    topic.subtopics.append(Subtopic(choose_subtopic_id(topic), text))
    topic.save(update_fields=["subtopics"])
    return topic.subtopics


def choose_subtopic_id(topic: Topic) -> str:
    """Choose a number after those of the listed subtopics, and those that imported qrels name."""
    judged = topic.judgments.values_list("subtopics", flat=True)
    used = {subtopic.id for subtopic in topic.subtopics}.union(*judged)
    return str(max((int(key) for key in used if key.isdecimal()), default=0) + 1)
