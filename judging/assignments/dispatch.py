"""Choosing the topic that an assessor judges next."""

from operator import attrgetter

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from judging.assignments import leases
from judging.assignments.assignment_log import AssignmentLog, open_assignment_log
from judging.assignments.worklist import Worklist
from judging.budget.spending import may_open_topic
from judging.campaigns.lookup import lock_campaign
from judging.models import Assignment, Campaign, Member, Topic
from judging.selection.availability import available_first_opinions, available_second_opinions
from judging.selection.plans import prepare_topics
from qrelay.errors import InputError


def take_topic(assessor: Member) -> Assignment | None:
    """Return the assessor's open assignment, or else lease the next available topic to them."""
    if assessor.is_excluded:
        return None
    return resume_assignment(assessor) or take_available_topic(assessor)


def started_assignments(assessor: Member) -> QuerySet[Assignment]:
    """Select the open assignments, except those from an organiser that were never opened."""
    assignments = assessor.assignments.filter(ended_at=None).order_by("pk")
    # A topic is written up before any of its documents is offered.
    written = assessor.overheads.filter(
        topic=OuterRef("topic"), created_at__gte=OuterRef("created_at")
    )
    return assignments.filter(Q(expires_at__isnull=False) | ~Q(offered=[]) | Exists(written))


def worked_assignments(assessor: Member) -> list[Assignment]:
    """List one assignment for each topic that the assessor has answered in, the latest first."""
    answered = set(assessor.judgments.values_list("topic", "role").distinct())
    # A topic may have come to them several times. The assignment that ended last is its latest.
    latest_last = assessor.assignments.order_by(F("ended_at").asc(nulls_last=True), "pk")
    latest = {(each.topic_id, each.role): each for each in latest_last.select_related("topic")}
    worked = (assignment for key, assignment in latest.items() if key in answered)
    return sorted(worked, key=attrgetter("pk"), reverse=True)


def resume_assignment(assessor: Member) -> Assignment | None:
    """Renew the first open assignment that has work left, completing any that have none."""
    assignments = list(started_assignments(assessor))
    if assessor.campaign.status == Campaign.Status.OPEN:
        assignments += assessor.assignments.filter(ended_at=None, expires_at=None).order_by("pk")
    for assignment in assignments:
        with open_assignment_log(assessor, assignment.pk) as log:
            if log.assignment.ended_at:
                continue
            worklist = Worklist.load(log)
            if worklist is None or not worklist.is_finished:
                leases.renew(log.assignment)
                return log.assignment
            leases.complete(log.assignment)
    return None


@transaction.atomic
def take_available_topic(assessor: Member) -> Assignment | None:
    """Lease a topic that needs a second opinion, or else the next one that is planned."""
    assessor.campaign = campaign = lock_campaign(assessor.campaign)
    # Another tab may have been quicker.
    if taken := started_assignments(assessor).first():
        return taken
    if campaign.status != Campaign.Status.OPEN:
        return None
    available = available_first_opinions(assessor)
    planned = available.filter(stored_plan__isnull=False)
    assignment = lease_first_of(available_second_opinions(assessor), assessor, True)
    assignment = assignment or lease_first_of(planned, assessor, False)
    if assignment is None and available.exists():
        prepare_topics.request(campaign.pk)
    return assignment


def lease_first_of(
    topics: QuerySet[Topic], assessor: Member, is_second_opinion: bool
) -> Assignment | None:
    """Lease the first topic that has work left. Stop at one that the budget does not cover."""
    for topic in topics:
        if not may_open_topic(assessor.campaign, topic, assessor):
            return None
        unsaved = Assignment(topic=topic, assessor=assessor, is_second_opinion=is_second_opinion)
        worklist = Worklist.load(AssignmentLog(unsaved))
        has_work = worklist is not None and not worklist.is_finished
        if has_work and (assignment := leases.lease(topic, assessor, is_second_opinion)):
            return assignment
    return None


def find_assignment(assessor: Member, topic: str) -> Assignment:
    """Find the assessor's latest assignment, open or ended, on the topic with this id."""
    assignment = assessor.assignments.filter(topic__key=topic).order_by("pk").last()
    if assignment is None:
        raise InputError(f"Topic {topic} was not given to you. Take a topic first.")
    return assignment
