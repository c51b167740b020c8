"""Top-ups: further judgments on finished topics, allocated where they help most."""

from django.db import transaction
from django.db.models import F

from judging.budget.spending import has_room
from judging.jobs.background import background
from judging.kinds.measures import find_ad_hoc_measure
from judging.log.topic_states import load_topic_states
from judging.models import Campaign, Topic
from judging.selection.plans import plan_topic
from qrelay.errors import InputError
from qrelay.strategies.adaptive import allocate_top_up


@transaction.atomic
def top_up(campaign: Campaign, count: int) -> None:
    """Request a top-up of `count` judgments, which the worker distributes among topics."""
    if not campaign.topics.exclude(finished_at=None).exists():
        raise InputError("A top-up adds judgments to finished topics, and none is finished yet.")
    # Topics that a top-up reopens are under way, and nothing would stop them later.
    if not has_room(campaign, count + campaign.top_up_owed):
        raise InputError("The budget has no room for that top-up. Raise it in Settings first.")
    Campaign.objects.filter(pk=campaign.pk).update(top_up_owed=F("top_up_owed") + count)
    distribute_top_up.request(campaign.pk)


@background("distribute_top_up", queue="reports")
def distribute_top_up(campaign_id: int) -> None:
    campaigns = Campaign.objects.filter(pk=campaign_id, top_up_owed__gt=0)
    campaign = campaigns.first()
    if campaign is None:
        return
    topics = campaign.topics.exclude(finished_at=None).order_by("position")
    finished = list(load_topic_states(campaign, topics))
    if not finished:
        return
    states = [state for _, state in finished]
    extras = allocate_top_up(states, campaign.top_up_owed, find_ad_hoc_measure(campaign))
    raised = {topic.pk: extra for (topic, _), extra in zip(finished, extras, strict=True) if extra}
    with transaction.atomic():
        for topic_id, extra in raised.items():
            Topic.objects.filter(pk=topic_id).update(top_up=F("top_up") + extra)
        campaigns.update(top_up_owed=F("top_up_owed") - campaign.top_up_owed)
        plan_topic.request_each(raised)
