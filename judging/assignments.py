"""Who judges which topic."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from judging.budget import may_open_topic
from judging.desk import leases, supply
from judging.desk.sheets import Sheet, open_sheet
from judging.desk.worklist import Worklist
from judging.models import Assignment, Campaign, Member, Topic
from judging.queues import prepare_topics, refill_queue
from judging.standing import Role
from qrelay.errors import InputError


def take_topic(assessor: Member) -> Assignment | None:
    """The topic in hand, else one that an organiser assigned, else the next that is free."""
    if assessor.is_set_aside:
        return None
    return carry_on(assessor) or take_free_topic(assessor)


def in_hand(assessor: Member) -> QuerySet[Assignment]:
    """Open, and not one that an organiser assigned and that still waits to be begun."""
    assignments = assessor.assignments.filter(ended_at=None).order_by("pk")
    return assignments.filter(Q(expires_at__isnull=False) | ~Q(offered=[]))


def carry_on(assessor: Member) -> Assignment | None:
    assignments = list(in_hand(assessor))
    if assessor.campaign.status == Campaign.Status.OPEN:
        assignments += assessor.assignments.filter(ended_at=None, expires_at=None).order_by("pk")
    for assignment in assignments:
        with open_sheet(assessor, assignment.pk) as sheet:
            if sheet.assignment.ended_at:
                continue
            worklist = Worklist.load(sheet)
            if worklist is None or not worklist.is_finished:
                leases.renew(sheet.assignment)
                return sheet.assignment
            leases.complete(sheet.assignment)
    return None


@transaction.atomic
def take_free_topic(assessor: Member) -> Assignment | None:
    assessor.campaign = campaign = leases.lock_campaign(assessor.campaign)
    # Another tab may have been quicker.
    if taken := in_hand(assessor).first():
        return taken
    if campaign.status != Campaign.Status.OPEN:
        return None
    planned = supply.free_topics(campaign).filter(queue__isnull=False)
    assignment = lease_first_of(supply.free_second_opinions(assessor), assessor, True)
    assignment = assignment or lease_first_of(planned, assessor, False)
    if assignment is None and supply.free_topics(campaign).exists():
        prepare_topics.request(campaign.pk)
    return assignment


def lease_first_of(
    topics: QuerySet[Topic], assessor: Member, is_second_opinion: bool
) -> Assignment | None:
    for topic in topics:
        if not may_open_topic(assessor.campaign, topic, assessor):
            return None
        trial = Assignment(topic=topic, assessor=assessor, is_second_opinion=is_second_opinion)
        worklist = Worklist.load(Sheet(trial))
        has_work = worklist is not None and not worklist.is_finished
        if has_work and (assignment := leases.lease(topic, assessor, is_second_opinion)):
            return assignment
    return None


def find_assignment(assessor: Member, topic: str) -> Assignment:
    """Their latest on the topic with this id, ended or not."""
    assignment = assessor.assignments.filter(topic__key=topic).order_by("pk").last()
    if assignment is None:
        raise InputError(f"Topic {topic} was not given to you. Take a topic first.")
    return assignment


@transaction.atomic
def assign_topic(topic: Topic, assessor: Member, is_second_opinion: bool = False) -> Assignment:
    """Take the topic from whoever has it, and keep it for `assessor` however long they take."""
    holders = leases.holders_of(topic, is_second_opinion)
    is_under_way = bool(holders.update(ended_at=timezone.now()))
    campaign = leases.lock_campaign(topic.campaign)
    check_assignable(topic, assessor, is_second_opinion)
    if not is_under_way and not may_open_topic(campaign, topic, assessor):
        raise InputError(f"Topic {topic} does not fit into what is left of the budget.")
    # Somebody may have taken it while the lock was awaited.
    holders.update(ended_at=timezone.now())
    campaign.touch()
    refill_queue.request(topic.pk)
    return topic.assignments.create(assessor=assessor, is_second_opinion=is_second_opinion)


def check_assignable(topic: Topic, assessor: Member, is_second_opinion: bool) -> None:
    if assessor.is_set_aside:
        raise InputError(f"{assessor}’s judgments are set aside. Restore them first.")
    if not topic.is_selected:
        raise InputError(f"Topic {topic} is not among those selected for judging.")
    first_opinions = topic.judgments.filter(role=Role.FIRST)
    if not is_second_opinion:
        if topic.finished_at:
            raise InputError(f"Topic {topic} is finished. Ask for a second opinion instead.")
    elif not topic.finished_at or not first_opinions.exists():
        raise InputError(f"Topic {topic} needs a whole first opinion before a second.")
    elif first_opinions.filter(assessor=assessor).exists():
        raise InputError(f"{assessor} gave the first opinion on topic {topic}. Choose another.")


@transaction.atomic
def release_topic(assignment: Assignment) -> None:
    """Put the topic back for the next assessor, who carries on where this one stopped."""
    Assignment.objects.filter(pk=assignment.pk, ended_at=None).update(ended_at=timezone.now())
    assignment.topic.campaign.touch()
    prepare_topics.request(assignment.topic.campaign_id)
