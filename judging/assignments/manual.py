"""Manual assignment: an organiser gives a topic to an assessor, or takes it back."""

from django.db import transaction
from django.utils import timezone

from judging.assignments import leases
from judging.budget.spending import may_open_topic
from judging.campaigns.lookup import lock_campaign
from judging.log.current import EXCLUDED, JudgmentRole
from judging.models import Assignment, Member, Topic
from judging.selection.plans import plan_topic, prepare_topics
from qrelay.errors import InputError
from qrelay.wording import count_of, name_some


@transaction.atomic
def assign_topic(topic: Topic, assessor: Member, is_second_opinion: bool = False) -> Assignment:
    """Assign a topic with no expiry, ending any other assessor's assignment on it."""
    held = leases.open_assignments(topic, is_second_opinion)
    # An assessor who holds it already carries on undisturbed.
    if held.filter(assessor=assessor).update(expires_at=None):
        return held.get()
    is_in_progress = bool(held.update(ended_at=timezone.now()))
    campaign = lock_campaign(topic.campaign)
    check_assignable(topic, assessor, is_second_opinion)
    if not is_in_progress and not may_open_topic(campaign, topic, assessor):
        raise InputError(f"Topic {topic} does not fit into what is left of the budget.")
    # Somebody may have taken it while the lock was awaited.
    held.update(ended_at=timezone.now())
    earlier = topic.assignments.filter(assessor=assessor, is_second_opinion=is_second_opinion)
    earlier.update(is_taken_back=False)
    plan_topic.request(topic.pk)
    return topic.assignments.create(assessor=assessor, is_second_opinion=is_second_opinion)


def check_assignable(topic: Topic, assessor: Member, is_second_opinion: bool) -> None:
    if assessor.is_excluded:
        raise InputError(f"{assessor}’s judgments are excluded. Restore them first.")
    first_opinions = topic.judgments.filter(role=JudgmentRole.FIRST).exclude(EXCLUDED)
    if not topic.is_selected and not first_opinions.exists():
        raise InputError(f"Topic {topic} is not among those selected for judging.")
    if not is_second_opinion:
        if topic.finished_at:
            raise InputError(f"Topic {topic} is finished. Ask for a second opinion instead.")
    elif not topic.finished_at or not first_opinions.exists():
        raise InputError(f"Topic {topic} needs a complete first opinion before a second.")
    elif first_opinions.filter(assessor=assessor).exists():
        raise InputError(f"{assessor} gave the first opinion on topic {topic}. Choose another.")


@transaction.atomic
def release_topic(assignment: Assignment) -> None:
    """End an assignment, so that another assessor continues the topic where this one stopped."""
    still_open = Assignment.objects.filter(pk=assignment.pk, ended_at=None)
    if not still_open.update(ended_at=timezone.now(), is_taken_back=True):
        raise InputError(f"Nothing was taken back: {describe_end(assignment)}.")
    prepare_topics.request(assignment.topic.campaign_id)


def describe_end(assignment: Assignment) -> str:
    """Say what has become of an ended assignment's topic."""
    assignment.refresh_from_db()
    assessor, topic = assignment.assessor, assignment.topic
    if holder := leases.open_assignments(topic, assignment.is_second_opinion).first():
        return f"topic {topic} has since gone to {holder.assessor}"
    if assignment.is_complete:
        return f"{assessor} has finished topic {topic}"
    return f"{assessor} no longer has topic {topic}"


@transaction.atomic
def assign_topics(
    organiser: Member, topics: list[Topic], assessor: Member, is_second_opinion: bool
) -> str:
    """Assign all of the topics or none, and return a message for the organiser."""
    for topic in topics:
        assign_topic(topic, assessor, is_second_opinion)
    keys = name_some([topic.key for topic in topics])
    message = f"Assigned {count_of(len(topics), 'topic')} ({keys}) to {assessor}"
    organiser.audit(message)
    return f"{message}."
