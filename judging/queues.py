"""The worker's side of the desk: keeping picks ready for every topic that may need them."""

from django.db import transaction
from django.utils import timezone

from judging.desk.supply import free_topics
from judging.evidence import load_evidence
from judging.jobs import background
from judging.lessons import learn, load_lessons, stale_strategies
from judging.models import Assignment, Campaign, Queue, Topic, TopicPool
from judging.pools import inspect_documents
from qrelay.strategies import STRATEGIES
from qrelay.strategies.plans import Plan, make_plan
from qrelay.strategies.seeds import topic_rng

TOP_UP_STRATEGY = "adaptive"
# Beyond one for each member. It is how far the desk can go with no worker.
SPARE_TOPICS = 40


def load_plan(topic: Topic) -> Plan | None:
    stored = Queue.objects.filter(topic=topic).values_list("plan", flat=True).first()
    return None if stored is None else Plan.from_json(stored)


@background("picks")
def refill_queue(topic_id: int) -> None:
    """Plans from the log alone, so a second delivery is harmless."""
    topics = Topic.objects.filter(pk=topic_id)
    topic = topics.select_related("campaign").first()
    if topic is None:
        return
    campaign = topic.campaign
    ready_pool(topic)
    log_length = topic.judgments.count()
    [(topic, evidence)] = load_evidence(campaign, topics)
    strategy = TOP_UP_STRATEGY if topic.top_up else campaign.strategy
    is_in_hand = topic.assignments.filter(ended_at=None, is_second_opinion=False).exists()
    plan = make_plan(
        STRATEGIES[strategy],
        evidence,
        load_lessons(campaign, strategy),
        seed=campaign.seed,
        previous=load_plan(topic) if is_in_hand else None,
    )
    answers = {document: int(evidence.grades[document]) for document in evidence.asked}
    with transaction.atomic():
        topic = topics.select_for_update(no_key=True).get()
        Queue(topic=topic, plan=plan.to_json()).save()
        # A judgment that came meanwhile has asked for another plan, which will know better.
        if topic.judgments.count() == log_length:
            mark_finished(topic, plan.upcoming(answers).document is None)


def ready_pool(topic: Topic) -> None:
    """What is put off at import, since most topics of a large track are never judged."""
    stored = TopicPool.objects.filter(topic=topic)
    if stored.filter(twins__isnull=True).exists():
        inspect_documents(topic)
    if not Queue.objects.filter(topic=topic).exists():
        campaign = topic.campaign
        [(_, evidence)] = load_evidence(campaign, Topic.objects.filter(pk=topic.pk))
        rng = topic_rng(campaign.seed, topic.key)
        if sample := STRATEGIES[campaign.strategy].draw(evidence.pool, topic.target, rng):
            stored.filter(sample__isnull=True).update(sample=sample.to_json())


def mark_finished(topic: Topic, is_finished: bool) -> None:
    if is_finished != (topic.finished_at is not None):
        topic.finished_at = timezone.now() if is_finished else None
        topic.save(update_fields=["finished_at"])
        topic.campaign.touch()
        prepare_topics.request(topic.campaign_id)


@background("picks")
def prepare_topics(campaign_id: int) -> None:
    campaign = Campaign.objects.imported().filter(pk=campaign_id).first()
    if campaign is None:
        return
    ahead = free_topics(campaign)[: campaign.members.count() + SPARE_TOPICS]
    unplanned = [topic for topic, queue in ahead.values_list("pk", "queue") if queue is None]
    is_stale = bool(stale_strategies(campaign))
    with transaction.atomic():
        for topic_id in unplanned:
            refill_queue.request(topic_id)
        if is_stale:
            refresh_lessons.request(campaign_id)


@background("reports")
def refresh_lessons(campaign_id: int) -> None:
    campaign = Campaign.objects.imported().filter(pk=campaign_id).first()
    if campaign is None:
        return
    for strategy in stale_strategies(campaign):
        learn(campaign, strategy)
    # The topics that open next should start from the new lessons.
    at_work = Assignment.objects.filter(topic__campaign=campaign, ended_at=None).count()
    with transaction.atomic():
        for topic in free_topics(campaign)[: at_work + 1]:
            refill_queue.request(topic.pk)
