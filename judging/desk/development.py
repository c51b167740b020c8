"""Making topics of bare queries, as in the Million Query track: offer, choose, write."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from django.db import transaction

from judging.assignments import leases
from judging.assignments.dispatch import started_assignments
from judging.budget.spending import may_open_topic
from judging.campaigns.lookup import lock_campaign
from judging.models import Assignment, Campaign, Member, Overhead, Topic
from judging.selection.availability import selected_topics, undeveloped_topics
from judging.selection.queues import refill_queue
from qrelay.errors import InputError
from qrelay.sampling.seeds import topic_rng

OFFER_SIZE = 10

Category = tuple[tuple[str, str], ...]


def needs_writing(assignment: Assignment) -> bool:
    is_wanted = assignment.assessor.campaign.develops_topics and not assignment.is_second_opinion
    return is_wanted and not assignment.topic.description


def offer_queries(assessor: Member, passed: Sequence[int] = ()) -> list[Topic]:
    """Each place goes to the category that is furthest behind, counting the topics chosen so far.

    Queries that the assessor has `passed` over come back only when their category has no other.
    """
    campaign = assessor.campaign
    waiting = sort_into_categories(assessor, passed)
    chosen = selected_topics(campaign).exclude(pk__in=undeveloped_topics(campaign))
    counts = Counter(map(category_of, chosen.values_list("categories", flat=True)))
    offer: list[int] = []
    while waiting and len(offer) < OFFER_SIZE:
        behind = min(waiting, key=counts.__getitem__)
        counts[behind] += 1
        offer.append(waiting[behind].popleft())
        if not waiting[behind]:
            del waiting[behind]
    return list(campaign.topics.filter(pk__in=offer).order_by("position"))


def sort_into_categories(assessor: Member, passed: Sequence[int]) -> dict[Category, deque[int]]:
    """In an order of each assessor's own, so that two seldom go for the same query."""
    bare = list(undeveloped_topics(assessor.campaign).values_list("pk", "categories"))
    order = topic_rng(assessor.campaign.seed, f"offers to {assessor.pk}").permutation(len(bare))
    passed_at = {pk: turn for turn, pk in enumerate(passed)}
    shuffled = sorted((bare[index] for index in order), key=lambda row: passed_at.get(row[0], -1))
    waiting: dict[Category, deque[int]] = defaultdict(deque)
    for pk, categories in shuffled:
        waiting[category_of(categories)].append(pk)
    return waiting


def category_of(categories: dict[str, str]) -> Category:
    return tuple(sorted(categories.items()))


def log_list(assessor: Member, step: str, *, loading: float, viewing: float) -> None:
    """The time that a list of queries took to appear, and the time spent looking at it."""
    assessor.overheads.create(step=Overhead.Step.REFRESH, active_seconds=loading)
    assessor.overheads.create(step=step, active_seconds=viewing)


@transaction.atomic
def choose_query(assessor: Member, topic_id: int) -> Assignment:
    campaign = lock_campaign(assessor.campaign)
    if taken := started_assignments(assessor).first():
        return taken
    if campaign.status != Campaign.Status.OPEN or assessor.is_excluded:
        raise InputError("No new topic can be opened just now.")
    topic = undeveloped_topics(campaign).filter(pk=topic_id).first()
    if topic and not may_open_topic(campaign, topic, assessor):
        raise InputError("The budget has no room for that query. Choose another.")
    assignment = topic and leases.lease(topic, assessor)
    if not assignment:
        raise InputError("Somebody has just taken that query. Choose another.")
    # The worker plans while the assessor writes.
    refill_queue.request(topic_id)
    return assignment


@transaction.atomic
def write_topic(
    assignment: Assignment, description: str, narrative: str, active_seconds: float
) -> None:
    """The time spent on choosing is booked to the topic too. A second sending changes nothing."""
    assignment = leases.lock_assignment(assignment.assessor, assignment.pk)
    assessor, topic = assignment.assessor, assignment.topic
    bare = Topic.objects.filter(pk=topic.pk, description="")
    if bare.update(description=description, narrative=narrative):
        assessor.overheads.create(step=Overhead.Step.TOPIC, active_seconds=active_seconds)
        assessor.overheads.filter(topic=None).update(topic=topic)
        leases.renew(assignment)
