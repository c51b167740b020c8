"""Why an assessor has no topic, in words that give nothing away."""

from typing import NamedTuple

from judging.budget.spending import may_open_topic
from judging.models import Campaign, Member
from judging.selection.availability import (
    available_second_opinions,
    available_topics,
    topics_owed_second_opinion,
    undeveloped_topics,
    unfinished_topics,
)


class Idle(NamedTuple):
    name: str
    heading: str
    advice: str


PREPARING = Idle(
    "preparing", "Getting a topic ready", "It will open here by itself, usually within seconds."
)
CHOOSING = Idle("choosing", "Choose a query", "You pick the next query and say what it is after.")
NOT_OPEN = Idle("not-open", "The campaign is not open yet", "The organiser is still setting it up.")
PAUSED = Idle("paused", "The campaign is paused", "No new topic opens until the organiser says so.")
OUT_OF_BUDGET = Idle(
    "out-of-budget", "That is all for now", "The campaign’s budget has no room for another topic."
)
NONE_FREE = Idle(
    "none-free", "No topic for you just now", "What is left is for others. One may come back later."
)
ALL_DONE = Idle("done", "Every topic is judged", "Thank you. There is nothing more to do.")


def explain_idleness(assessor: Member) -> Idle:
    campaign = assessor.campaign
    if campaign.status != Campaign.Status.OPEN:
        return PAUSED if campaign.status == Campaign.Status.PAUSED else NOT_OPEN
    if assessor.is_excluded:
        return NONE_FREE
    if assessor.assignments.filter(ended_at=None).exists():
        return PREPARING
    candidates = [
        (idle, topic)
        for idle, topics in [
            (PREPARING, available_second_opinions(assessor)),
            (PREPARING, available_topics(campaign)),
            (CHOOSING, undeveloped_topics(campaign)),
        ]
        if (topic := topics.first())
    ]
    for idle, topic in candidates:
        if may_open_topic(campaign, topic, assessor):
            return idle
    if candidates:
        return OUT_OF_BUDGET
    left = (
        unfinished_topics(campaign),
        topics_owed_second_opinion(campaign),
    )
    return NONE_FREE if any(topics.exists() for topics in left) else ALL_DONE
