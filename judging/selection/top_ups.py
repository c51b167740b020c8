"""Top-ups: further judgments on finished topics, of the sort that the headline can use."""

from dataclasses import replace

import numpy as np
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet, Sum

from judging.budget.spending import count_affordable
from judging.campaigns.lookup import lock_campaign
from judging.database.bulk import in_batches, short_write
from judging.jobs.background import background
from judging.kinds.measures import find_ad_hoc_measure
from judging.log.topic_states import load_frame, load_topic_states
from judging.models import Campaign, Topic, TopicPool
from judging.selection.estimators import is_led_by_statap
from judging.selection.plans import plan_topic
from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.sampling.allocation import allocate_in_proportion
from qrelay.sampling.extension import extend_sample
from qrelay.sampling.owed import find_owed
from qrelay.sampling.seeds import topic_rng
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import allocate_top_up
from qrelay.wording import count_of

TOPICS_PER_BATCH = 20


def eligible_topics(campaign: Campaign) -> QuerySet[Topic]:
    """Select the topics that are finished, or that only an earlier top-up has reopened."""
    is_eligible = Q(finished_at__isnull=False) | Q(top_up__gt=0, is_selected=True)
    return campaign.topics.filter(is_eligible).order_by("position")


def count_top_up_room(campaign: Campaign, most: int) -> int:
    """Count the judgments that the pools can still take, reading only enough to find `most`."""
    topics, room = eligible_topics(campaign), -campaign.top_up_owed
    for some in in_batches(topics.values_list("pk", flat=True), rows=TOPICS_PER_BATCH):
        states = load_topic_states(campaign, Topic.objects.filter(pk__in=some))
        room += sum(find_owed(state).room for _, state in states)
        if room >= most:
            return most
    return max(0, room)


def count_requested(campaign: Campaign) -> int:
    """Count the judgments of every top-up so far, whether or not the worker has distributed it."""
    # One query, because the worker moves judgments from the one count to the other.
    total = Max("top_up_owed") + Sum("topics__top_up", default=0)
    return int(Campaign.objects.filter(pk=campaign.pk).aggregate(total=total)["total"])


@transaction.atomic
def top_up(campaign: Campaign, count: int, earlier: int | None = None) -> int:
    """Request `count` more judgments, or as many as the pools have left. Return how many.

    `earlier` is the `count_requested` that the organiser decided on. A top-up cannot be undone,
    so two people who follow the same advice must not pay for it twice.
    """
    campaign = lock_campaign(campaign)
    if earlier is not None and (unseen := count_requested(campaign) - earlier) > 0:
        raise InputError(
            f"Nothing was added: a top-up of {count_of(unseen, 'judgment')} was requested after"
            " the page that you saw. To add yours as well, request it again."
        )
    if not eligible_topics(campaign).exists():
        raise InputError("A top-up adds judgments to finished topics, and none is finished yet.")
    if not (count := count_top_up_room(campaign, count)):
        raise InputError("Nothing was added: the finished topics have no document left to judge.")
    # Topics that a top-up reopens are under way, and the budget would not stop them later.
    if (affordable := count_affordable(campaign, count)) < count:
        raise InputError(
            f"The budget has no room for that top-up: it covers {count_of(affordable, 'judgment')}."
            " Raise it in Settings first."
        )
    Campaign.objects.filter(pk=campaign.pk).update(top_up_owed=F("top_up_owed") + count)
    distribute_top_up.request(campaign.pk)
    return count


@background("distribute_top_up", queue="reports")
def distribute_top_up(campaign_id: int) -> None:
    """Raise the topics' targets and, if statAP gives the headline, extend their samples."""
    campaigns = Campaign.objects.filter(pk=campaign_id, top_up_owed__gt=0)
    campaign = campaigns.first()
    if campaign is None:
        return
    topics = list(load_topic_states(campaign, eligible_topics(campaign)))
    extends_samples = is_led_by_statap(campaign)
    extras = allocate(campaign, topics, extends_samples)
    raised = [(topic.pk, extra) for (topic, _), extra in zip(topics, extras, strict=True) if extra]
    for some in map(dict, in_batches(raised, rows=TOPICS_PER_BATCH)):
        with short_write():
            for topic_id, extra in some.items():
                raise_target(campaign, topic_id, extra, extends_samples)
            campaigns.update(top_up_owed=F("top_up_owed") - sum(some.values()))
            plan_topic.request_each(some)
    # A correction may have reopened the topics since the request.
    if dropped := campaign.top_up_owed - sum(extras):
        what = f"Dropped {count_of(dropped, 'judgment')} of a top-up: no finished topic had room"
        with transaction.atomic():
            campaigns.update(top_up_owed=F("top_up_owed") - dropped)
            campaign.audit_entries.create(who="The worker", what=what)


def allocate(
    campaign: Campaign, topics: list[tuple[Topic, TopicState]], extends_samples: bool
) -> list[int]:
    """Divide the top-up that is owed: by the judgments' value, or for samples by their targets."""
    states, count = [state for _, state in topics], campaign.top_up_owed
    room = np.array([find_owed(state).room for state in states], int)
    extras = np.zeros_like(room)
    if room.any() and not extends_samples:
        extras = np.minimum(allocate_top_up(states, count, find_ad_hoc_measure(campaign)), room)
    rest = allocate_in_proportion(
        count - extras.sum(),
        weights=[max(topic.target, 1) for topic, _ in topics],
        sizes=[state.target for state in states],
        room=(room - extras).tolist(),
    )
    return [int(some + more) for some, more in zip(extras, rest, strict=True)]


def raise_target(campaign: Campaign, topic_id: int, extra: int, extends_sample: bool) -> None:
    """Reopen a topic for `extra` more judgments."""
    row = Topic.objects.filter(pk=topic_id)
    # The update also locks the topic, against a worker that would append picks to its sample.
    row.update(top_up=F("top_up") + extra, finished_at=None)
    if not extends_sample:
        return
    [(topic, state)] = load_topic_states(campaign, row)
    state = replace(state, target=state.target - extra)
    # MTC's picks must be settled first, since they decide which draws count.
    if sample := STRATEGIES[campaign.strategy].record_picks(state).sample:
        rng = topic_rng(campaign.seed, state.topic, step=sample.extension.size + extra)
        frame, _ = load_frame(topic)
        extended = extend_sample(replace(state, pool=frame), sample, extra, rng)
        TopicPool.objects.filter(topic=topic_id).update(sample=extended)
