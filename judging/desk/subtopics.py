"""Subtopics that an assessor finds while judging a diversity topic."""

from django.db import transaction

from judging.kinds import kind_of
from judging.models import Assignment, Subtopic, Topic
from qrelay.errors import InputError

MOST_SUBTOPICS = 100


@transaction.atomic
def add_subtopic(assignment: Assignment, text: str) -> list[Subtopic]:
    """Returns all of the topic's. One that is there already is not added again."""
    campaign = assignment.assessor.campaign
    if not kind_of(campaign).has_subtopics:
        raise InputError("Only the topics of a diversity campaign have subtopics.")
    if assignment.ended_at and not assignment.is_complete:
        raise InputError("This topic is no longer yours.")
    topic = Topic.objects.select_for_update(no_key=True).get(pk=assignment.topic_id)
    if any(known.text.casefold() == text.casefold() for known in topic.subtopics):
        return topic.subtopics
    if len(topic.subtopics) >= MOST_SUBTOPICS:
        raise InputError(f"A topic can have {MOST_SUBTOPICS} subtopics at most.")
    numbers = (int(known.id) for known in topic.subtopics if known.id.isdecimal())
    topic.subtopics.append(Subtopic(str(max(numbers, default=0) + 1), text))
    topic.save(update_fields=["subtopics"])
    return topic.subtopics
