"""A topic's write-up: the description and narrative that the assessor who holds it writes."""

import json
from hashlib import sha256

from django.db import transaction
from django.urls import reverse

from judging.assignments import leases
from judging.models import Assignment, Overhead, Topic
from qrelay.errors import InputError


class StaleWriteUpError(InputError):
    """The topic's text has changed since the page showed it."""


def fingerprint_text(topic: Topic) -> str:
    """Identify a topic's present text, so that a page can say which text it replaces."""
    return sha256(json.dumps([topic.key, topic.description, topic.narrative]).encode()).hexdigest()


def needs_description(assignment: Assignment) -> bool:
    """Say whether the assessor must write the topic's description and narrative first."""
    is_wanted = assignment.assessor.campaign.develops_topics and not assignment.is_second_opinion
    return is_wanted and not assignment.topic.description


def link_write_up(assignment: Assignment) -> str:
    return reverse("write-topic", args=[assignment.assessor.campaign_id, assignment.pk])


def find_author(topic: Topic) -> int | None:
    """Find the id of the assessor who last wrote the topic. An organiser's text has none."""
    written = topic.overheads.filter(step=Overhead.Step.TOPIC).order_by("pk")
    return written.values_list("assessor", flat=True).last()


def holds_first_opinion(assignment: Assignment) -> bool:
    is_eligible = not assignment.is_second_opinion and not assignment.assessor.is_excluded
    return is_eligible and leases.holds_topic(assignment)


def may_write(assignment: Assignment) -> bool:
    """Say whether the assessor may write or correct the topic. An organiser's text is fixed."""
    if not assignment.assessor.campaign.develops_topics:
        return False
    is_editable = needs_description(assignment) or find_author(assignment.topic) is not None
    return is_editable and holds_first_opinion(assignment)


def check_may_write(assignment: Assignment) -> None:
    if not holds_first_opinion(assignment):
        raise InputError("This topic is no longer assigned to you, so your text cannot be saved.")
    if not may_write(assignment):
        raise InputError("The organiser provides this topic’s text, so yours cannot be saved.")


def find_latest_assignment(assignment: Assignment) -> Assignment:
    """Find the assessor's latest assignment on the topic. An old page may name an earlier one."""
    return assignment.assessor.assignments.filter(topic=assignment.topic_id).latest("pk")


def lock_latest_assignment(assignment: Assignment) -> Assignment:
    return leases.lock_assignment(assignment.assessor, find_latest_assignment(assignment).pk)


@transaction.atomic
def write_topic(
    assignment: Assignment, description: str, narrative: str, active_seconds: float, replaces: str
) -> None:
    """Store or correct a topic's text, and assign the time spent choosing and writing to it."""
    assignment = lock_latest_assignment(assignment)
    assessor, topic = assignment.assessor, assignment.topic
    # A resend, even if the topic has gone to somebody else since.
    if (topic.description, topic.narrative) == (description, narrative):
        return
    check_may_write(assignment)
    if replaces and topic.description and replaces != fingerprint_text(topic):
        raise StaleWriteUpError("Another text was saved since you began this one.")
    if needs_description(assignment):
        assessor.overheads.filter(topic=None).update(topic=topic)
    topic.description, topic.narrative = description, narrative
    topic.save(update_fields=["description", "narrative"])
    assessor.overheads.create(topic=topic, step=Overhead.Step.TOPIC, active_seconds=active_seconds)
    leases.renew(assignment)


def erase_write_up(topic: Topic) -> None:
    """Make the topic a bare query again. The time spent on it goes to its author's next topic."""
    Topic.objects.filter(pk=topic.pk).update(description="", narrative="")
    topic.overheads.update(topic=None)
