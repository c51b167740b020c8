"""The life of an assignment: taken, renewed by work, and then completed or abandoned."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from judging.models import Assignment, Member, Topic
from judging.selection.queues import prepare_topics, refill_queue
from qrelay.errors import InputError

LEASE = timedelta(hours=1)
# A write with every judgment would buy nothing.
RENEWAL_GAP = timedelta(minutes=1)


def lock_assignment(assessor: Member, assignment_id: int) -> Assignment:
    """As it is now, with its topic and campaign."""
    locked = Assignment.objects.select_for_update(of=["self"], no_key=True)
    try:
        assignment = locked.select_related("topic").get(pk=assignment_id, assessor=assessor)
    except Assignment.DoesNotExist:
        raise InputError("That topic was not given to you.") from None
    assignment.assessor = assessor
    assignment.topic.campaign = assessor.campaign
    return assignment


def holders_of(topic: Topic, is_second_opinion: bool) -> QuerySet[Assignment]:
    return topic.assignments.filter(is_second_opinion=is_second_opinion, ended_at=None)


def lease(topic: Topic, assessor: Member, is_second_opinion: bool = False) -> Assignment | None:
    """Take over from whoever abandoned the topic. None if somebody is at work on it."""
    now = timezone.now()
    expired = holders_of(topic, is_second_opinion).filter(expires_at__lt=now)
    # A locked row is an assessor who has come back at this very moment.
    for abandoned in expired.select_for_update(skip_locked=True):
        abandoned.ended_at = now
        abandoned.save(update_fields=["ended_at"])
    # An insert would wait for that assessor, who may be waiting for the campaign's row.
    if holders_of(topic, is_second_opinion).exists():
        return None
    try:
        with transaction.atomic():
            assignment = topic.assignments.create(
                assessor=assessor, is_second_opinion=is_second_opinion, expires_at=now + LEASE
            )
    except IntegrityError:
        return None
    prepare_topics.request(topic.campaign_id)
    return assignment


def renew(assignment: Assignment) -> None:
    expires_at = timezone.now() + LEASE
    if assignment.expires_at and expires_at - assignment.expires_at > RENEWAL_GAP:
        assignment.expires_at = expires_at
        assignment.save(update_fields=["expires_at"])


def complete(assignment: Assignment) -> None:
    """The topic counts as finished at once, with or without a worker, which has the last word."""
    assignment.ended_at, assignment.is_complete = timezone.now(), True
    assignment.save(update_fields=["ended_at", "is_complete"])
    topic = assignment.topic
    if not assignment.is_second_opinion:
        Topic.objects.filter(pk=topic.pk, finished_at=None).update(finished_at=assignment.ended_at)
    refill_queue.request(topic.pk)
    prepare_topics.request(topic.campaign_id)


def reopen(assignment: Assignment) -> None:
    """Give a completed topic back to its assessor, unless somebody else has it by now."""
    if holders_of(assignment.topic, assignment.is_second_opinion).exists():
        return
    assignment.ended_at, assignment.is_complete = None, False
    assignment.save(update_fields=["ended_at", "is_complete"])
    if not assignment.is_second_opinion:
        Topic.objects.filter(pk=assignment.topic_id).update(finished_at=None)
