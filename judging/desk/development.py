"""Choosing a query to develop into a topic, as in the Million Query track."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from judging.assignments import leases
from judging.assignments.dispatch import started_assignments
from judging.budget.spending import may_open_topic
from judging.campaigns.lookup import lock_campaign
from judging.desk.write_ups import erase_write_up, find_author, lock_latest_assignment
from judging.models import Assignment, Campaign, Member, Overhead, Topic
from judging.selection.availability import available_queries, selected_topics, undeveloped_topics
from judging.selection.plans import plan_topic
from qrelay.errors import InputError
from qrelay.sampling.seeds import topic_rng

OFFER_SIZE = 10

Category = tuple[tuple[str, str], ...]


def offer_queries(assessor: Member, skipped: Sequence[int] = ()) -> list[Topic]:
    """List queries to choose from, so that the categories stay balanced.

    Each place goes to the category with the fewest topics so far. Queries that the assessor has
    `skipped` come back only when their category has no other.
    """
    campaign = assessor.campaign
    by_category = group_by_category(assessor, skipped)
    chosen = selected_topics(campaign).exclude(pk__in=undeveloped_topics(campaign))
    counts = Counter(map(category_of, chosen.values_list("categories", flat=True)))
    offer: list[int] = []
    while by_category and len(offer) < OFFER_SIZE:
        smallest = min(by_category, key=counts.__getitem__)
        counts[smallest] += 1
        offer.append(by_category[smallest].popleft())
        if not by_category[smallest]:
            del by_category[smallest]
    return list(campaign.topics.filter(pk__in=offer).order_by("position"))


def group_by_category(assessor: Member, skipped: Sequence[int]) -> dict[Category, deque[int]]:
    """Group the undeveloped queries, shuffled per assessor so that two seldom choose the same."""
    queries = list(available_queries(assessor).values_list("pk", "categories"))
    order = topic_rng(assessor.campaign.seed, f"offers to {assessor.pk}").permutation(len(queries))
    skipped_at = {pk: index for index, pk in enumerate(skipped)}
    shuffled = sorted(
        (queries[index] for index in order), key=lambda row: skipped_at.get(row[0], -1)
    )
    by_category: dict[Category, deque[int]] = defaultdict(deque)
    for pk, categories in shuffled:
        by_category[category_of(categories)].append(pk)
    return by_category


def category_of(categories: dict[str, str]) -> Category:
    return tuple(sorted(categories.items()))


def record_list_times(assessor: Member, step: str, *, loading: float, viewing: float) -> None:
    """Record how long a list of queries took to load, and how long the assessor viewed it."""
    assessor.overheads.create(step=Overhead.Step.REFRESH, active_seconds=loading)
    assessor.overheads.create(step=step, active_seconds=viewing)


@transaction.atomic
def choose_query(assessor: Member, topic_id: int) -> Assignment:
    """Lease the chosen query's topic, unless the assessor has started another."""
    campaign = lock_campaign(assessor.campaign)
    if taken := started_assignments(assessor).first():
        return taken
    if campaign.status != Campaign.Status.OPEN or assessor.is_excluded:
        raise InputError("No new topic can be opened now.")
    topic = available_queries(assessor).filter(pk=topic_id).first()
    if topic and not may_open_topic(campaign, topic, assessor):
        raise InputError("The budget is too small for that query. Choose another.")
    assignment = topic and leases.lease(topic, assessor)
    if not assignment:
        raise InputError("Somebody has just taken that query. Choose another.")
    # The worker plans while the assessor writes.
    plan_topic.request(topic_id)
    return assignment


def may_give_back(assignment: Assignment) -> bool:
    """Say whether the assessor chose this query, still holds it, and nobody has judged for it."""
    topic, assessor = assignment.topic, assignment.assessor
    is_leased = assignment.expires_at is not None and assignment.ended_at is None
    return (
        assessor.campaign.develops_topics
        and is_leased
        and (not topic.description or find_author(topic) == assessor.pk)
        and not topic.judgments.exclude(assessor=None).exists()
    )


@transaction.atomic
def give_back_query(assignment: Assignment) -> None:
    """Undo the choice of a query, so that it is offered again with no description."""
    assignment = lock_latest_assignment(assignment)
    if assignment.ended_at and not assignment.is_complete:
        return
    if not may_give_back(assignment):
        raise InputError("Only a query that you chose and have not judged for can be given back.")
    if assignment.topic.description:
        erase_write_up(assignment.topic)
    assignment.ended_at = timezone.now()
    assignment.save(update_fields=["ended_at"])
