"""The jobs that make picks: they keep a plan ready for every topic that may need one."""

from django.db import transaction
from django.utils import timezone

from judging.jobs.background import background
from judging.log.topic_states import load_frame, load_planning_state
from judging.models import Assignment, Campaign, StoredPlan, Topic, TopicPool
from judging.selection.availability import available_topics
from judging.selection.strategy_state import learn, load_strategy_state, stale_strategies
from judging.topics.pools import inspect_documents
from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.sampling.owed import find_owed, is_sample_complete
from qrelay.sampling.sample import Sample
from qrelay.sampling.seeds import topic_rng
from qrelay.strategies import STRATEGIES
from qrelay.strategies.plans import Plan, make_plan

TOP_UP_STRATEGY = "adaptive"
# Topics planned ahead, beyond one for each member: how far the desk can go with no worker.
SPARE_TOPICS = 40


def load_plan(topic: Topic) -> Plan | None:
    return StoredPlan.objects.filter(topic=topic).values_list("plan", flat=True).first()


def is_plan_outdated(topic: Topic) -> bool:
    """Say whether a topic's plan would ask for more or less than the topic is owed."""
    state = load_planning_state(topic)
    plan = load_plan(topic)
    return plan is None or plan.count_owed(state.answers) != find_owed(state).grades


@background("plan_topic", queue="picks")
def plan_topic(topic_id: int) -> None:
    """Plan a topic from stored data alone, so that a second delivery is harmless."""
    topic = Topic.objects.filter(pk=topic_id).select_related("campaign").first()
    # A campaign is a draft again once all its runs are withdrawn.
    if topic is None or topic.campaign.status == Campaign.Status.DRAFT:
        return
    campaign = topic.campaign
    prepare_pool(topic)
    log_length = topic.judgments.count()
    stored = load_planning_state(topic)
    state = STRATEGIES[campaign.strategy].record_picks(stored)
    strategy = choose_strategy(topic, state)
    is_assigned = topic.assignments.filter(ended_at=None, is_second_opinion=False).exists()
    plan = make_plan(
        STRATEGIES[strategy],
        state,
        load_strategy_state(campaign, strategy),
        seed=campaign.seed,
        previous=load_plan(topic) if is_assigned else None,
    )
    with transaction.atomic():
        topic = Topic.stored.select_for_update(no_key=True).get(pk=topic_id)
        if state.sample != stored.sample:
            append_picks(topic, stored.sample, state.sample)
        StoredPlan(topic=topic, plan=plan).save()
        # If a judgment came meanwhile, it has requested a newer plan, which will decide.
        if topic.judgments.count() == log_length:
            mark_finished(topic, plan.upcoming(state.answers).document is None)


def choose_strategy(topic: Topic, state: TopicState) -> str:
    """Choose the campaign's strategy or, once any sample is whole, that of a top-up beyond it."""
    is_past_sample = topic.top_up > (state.sample.extension.size if state.sample else 0)
    is_adaptive = is_past_sample and is_sample_complete(state)
    return TOP_UP_STRATEGY if is_adaptive else topic.campaign.strategy


def append_picks(topic: Topic, before: Sample | None, after: Sample | None) -> None:
    """Store a sample with more picks, unless another worker did. The topic must be locked."""
    pools = TopicPool.objects.filter(topic=topic)
    if pools.values_list("sample", flat=True).get() == before:
        pools.update(sample=after)


def prepare_pool(topic: Topic) -> None:
    """Find duplicates and draw the sample. Import defers this, as many topics are never judged."""
    stored = TopicPool.objects.filter(topic=topic)
    is_planned = StoredPlan.objects.filter(topic=topic).exists()
    if not is_planned or stored.filter(duplicates__isnull=True).exists():
        inspect_documents(topic)
    if not is_planned:
        frame, rows = load_frame(topic)
        if sample := draw_topic_sample(topic, frame):
            stored.filter(sample__isnull=True).update(sample=sample, sampled_rows=rows)


def draw_topic_sample(topic: Topic, frame: Pool) -> Sample | None:
    rng = topic_rng(topic.campaign.seed, topic.key)
    return STRATEGIES[topic.campaign.strategy].draw(frame, topic.target, rng)


def mark_finished(topic: Topic, is_finished: bool) -> None:
    if is_finished != (topic.finished_at is not None):
        topic.finished_at = timezone.now() if is_finished else None
        topic.save(update_fields=["finished_at"])
        prepare_topics.request(topic.campaign_id)


@background("prepare_topics", queue="picks")
def prepare_topics(campaign_id: int) -> None:
    campaign = Campaign.objects.imported().filter(pk=campaign_id).first()
    if campaign is None:
        return
    ahead = available_topics(campaign)[: campaign.members.count() + SPARE_TOPICS]
    unplanned = [topic for topic, plan in ahead.values_list("pk", "stored_plan") if plan is None]
    is_stale = bool(stale_strategies(campaign))
    with transaction.atomic():
        for topic_id in unplanned:
            plan_topic.request(topic_id)
        if is_stale:
            update_strategy_state.request(campaign_id)


@background("update_strategy_state", queue="reports")
def update_strategy_state(campaign_id: int) -> None:
    campaign = Campaign.objects.imported().filter(pk=campaign_id).first()
    if campaign is None:
        return
    for strategy in stale_strategies(campaign):
        learn(campaign, strategy)
    # The topics that open next should start from the new state.
    active = Assignment.objects.filter(topic__campaign=campaign, ended_at=None).count()
    with transaction.atomic():
        for topic in available_topics(campaign)[: active + 1]:
            plan_topic.request(topic.pk)
