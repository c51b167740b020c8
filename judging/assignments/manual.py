"""Manual assignment: an organiser gives a topic to an assessor, or takes it back."""

from django.db import transaction
from django.utils import timezone

from judging.assignments import leases
from judging.budget.spending import may_open_topic
from judging.campaigns.lookup import lock_campaign
from judging.log.current import JudgmentRole
from judging.models import Assignment, Member, Topic
from judging.selection.plans import plan_topic, prepare_topics
from qrelay.errors import InputError
from qrelay.wording import count_of, name_some


@transaction.atomic
def assign_topic(topic: Topic, assessor: Member, is_second_opinion: bool = False) -> Assignment:
    """Assign a topic with no expiry, ending any other assessor's assignment on it."""
    held = leases.open_assignments(topic, is_second_opinion)
    is_in_progress = bool(held.update(ended_at=timezone.now()))
    campaign = lock_campaign(topic.campaign)
    check_assignable(topic, assessor, is_second_opinion)
    if not is_in_progress and not may_open_topic(campaign, topic, assessor):
        raise InputError(f"Topic {topic} does not fit into what is left of the budget.")
    # Somebody may have taken it while the lock was awaited.
    held.update(ended_at=timezone.now())
    plan_topic.request(topic.pk)
    return topic.assignments.create(assessor=assessor, is_second_opinion=is_second_opinion)


def check_assignable(topic: Topic, assessor: Member, is_second_opinion: bool) -> None:
    if assessor.is_excluded:
        raise InputError(f"{assessor}’s judgments are excluded. Restore them first.")
    if not topic.is_selected:
        raise InputError(f"Topic {topic} is not among those selected for judging.")
    first_opinions = topic.judgments.filter(role=JudgmentRole.FIRST)
    if not is_second_opinion:
        if topic.finished_at:
            raise InputError(f"Topic {topic} is finished. Ask for a second opinion instead.")
    elif not topic.finished_at or not first_opinions.exists():
        raise InputError(f"Topic {topic} needs a complete first opinion before a second.")
    elif first_opinions.filter(assessor=assessor).exists():
        raise InputError(f"{assessor} gave the first opinion on topic {topic}. Choose another.")


@transaction.atomic
def release_topic(assignment: Assignment) -> None:
    """End an assignment, so that the next assessor continues the topic where this one stopped."""
    Assignment.objects.filter(pk=assignment.pk, ended_at=None).update(ended_at=timezone.now())
    prepare_topics.request(assignment.topic.campaign_id)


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
