"""An assignment is a lease: it is taken, renewed by each judgment, and completed or expires."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from judging.database.compiled import compiled_query
from judging.models import Assignment, Member, Topic
from judging.selection.plans import plan_topic, prepare_topics
from qrelay.errors import InputError

LEASE = timedelta(hours=1)
# Renewing at most this often saves a write on most judgments.
RENEWAL_INTERVAL = timedelta(minutes=1)


@compiled_query
def select_and_lock(assignment_id: int, assessor_id: int) -> QuerySet[Assignment]:
    locked = Assignment.objects.select_for_update(of=["self"], no_key=True)
    return locked.select_related("topic").filter(pk=assignment_id, assessor=assessor_id)


def lock_assignment(assessor: Member, assignment_id: int) -> Assignment:
    """Lock and reload one of the assessor's assignments, with its topic."""
    for assignment in select_and_lock(assignment_id, assessor.pk):
        assignment.assessor = assessor
        assignment.topic.campaign = assessor.campaign
        return assignment
    raise InputError("That topic was not given to you.")


def open_assignments(topic: Topic, is_second_opinion: bool) -> QuerySet[Assignment]:
    return topic.assignments.filter(is_second_opinion=is_second_opinion, ended_at=None)


def holds_topic(assignment: Assignment) -> bool:
    """Say whether the assessor has the topic, or completed it and nobody else has had it since."""
    if assignment.ended_at is None:
        return True
    in_role = assignment.topic.assignments.filter(is_second_opinion=assignment.is_second_opinion)
    latest = in_role.latest(F("ended_at").asc(nulls_last=True), "pk")
    was_lost = latest.ended_at is not None and not latest.is_complete
    return latest.assessor_id == assignment.assessor_id and not was_lost


def lease(topic: Topic, assessor: Member, is_second_opinion: bool = False) -> Assignment | None:
    """Lease a topic, ending any expired lease on it. Return None if somebody else holds it."""
    now = timezone.now()
    expired = open_assignments(topic, is_second_opinion).filter(expires_at__lt=now)
    # A locked row is an assessor who has come back at this very moment.
    for previous in expired.select_for_update(skip_locked=True):
        previous.ended_at = now
        previous.save(update_fields=["ended_at"])
    # An insert would wait for that assessor, who may be waiting for the campaign's row.
    if open_assignments(topic, is_second_opinion).exists():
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
    """Extend a lease. An assignment that an organiser made has no expiry to extend."""
    expires_at = timezone.now() + LEASE
    if assignment.expires_at and expires_at - assignment.expires_at > RENEWAL_INTERVAL:
        assignment.expires_at = expires_at
        assignment.save(update_fields=["expires_at"])


def complete(assignment: Assignment) -> None:
    """End an assignment and mark its topic finished at once. The worker checks that later."""
    assignment.ended_at, assignment.is_complete = timezone.now(), True
    assignment.save(update_fields=["ended_at", "is_complete"])
    topic = assignment.topic
    if not assignment.is_second_opinion:
        Topic.objects.filter(pk=topic.pk, finished_at=None).update(finished_at=assignment.ended_at)
    plan_topic.request(topic.pk)
    prepare_topics.request(topic.campaign_id)


def reopen(assignment: Assignment) -> None:
    """Give a completed topic back to its assessor, unless somebody else has it by now."""
    if open_assignments(assignment.topic, assignment.is_second_opinion).exists():
        return
    assignment.ended_at, assignment.is_complete = None, False
    assignment.save(update_fields=["ended_at", "is_complete"])
    if not assignment.is_second_opinion:
        Topic.objects.filter(pk=assignment.topic_id).update(finished_at=None)
