"""The reasons why an assessor has no topic. They reveal nothing about other people's work."""

from dataclasses import dataclass

from judging.budget.spending import may_open_topic
from judging.models import Campaign, Member
from judging.selection.availability import (
    available_first_opinions,
    available_queries,
    available_second_opinions,
    topics_owed_second_opinion,
    unfinished_topics,
)


@dataclass(frozen=True)
class NoTopicReason:
    """Why there is no topic to judge, for the desk to show and the API to return."""

    code: str
    heading: str
    advice: str


PREPARING = NoTopicReason(
    "preparing", "Getting a topic ready", "It will open here by itself, usually within seconds."
)
CHOOSING = NoTopicReason(
    "choosing", "Choose a query", "You pick the next query and say what it is after."
)
NOT_OPEN = NoTopicReason(
    "not-open", "The campaign is not open yet", "The organiser is still setting it up."
)
PAUSED = NoTopicReason(
    "paused", "The campaign is paused", "No new topic opens until the organiser says so."
)
OUT_OF_BUDGET = NoTopicReason(
    "out-of-budget", "That is all for now", "The campaign’s budget has no room for another topic."
)
NONE_AVAILABLE = NoTopicReason(
    "none-free", "No topic for you just now", "What is left is for others. One may come back later."
)
EXCLUDED = NoTopicReason(
    "excluded",
    "You cannot judge in this campaign",
    "An organiser has stopped your judging. If you did not expect that, ask them.",
)
UNKNOWN_ASSIGNMENT = NoTopicReason(
    "unknown-assignment",
    "The server does not know that you have this topic",
    "The site may have been restored from an earlier backup. You can go on with another topic.",
)
ALL_DONE = NoTopicReason("done", "Every topic is judged", "Thank you. There is nothing more to do.")


def explain_no_topic(assessor: Member) -> NoTopicReason:
    """Find why the assessor has no document to judge now."""
    campaign = assessor.campaign
    if assessor.is_excluded:
        return EXCLUDED
    if campaign.status != Campaign.Status.OPEN:
        return PAUSED if campaign.status == Campaign.Status.PAUSED else NOT_OPEN
    if assessor.assignments.filter(ended_at=None).exists():
        return PREPARING
    candidates = [
        (reason, topic)
        for reason, topics in [
            (PREPARING, available_second_opinions(assessor)),
            (PREPARING, available_first_opinions(assessor)),
            (CHOOSING, available_queries(assessor)),
        ]
        if (topic := topics.first())
    ]
    for reason, topic in candidates:
        if may_open_topic(campaign, topic, assessor):
            return reason
    if candidates:
        return OUT_OF_BUDGET
    remaining = (unfinished_topics(campaign), topics_owed_second_opinion(campaign))
    return NONE_AVAILABLE if any(topics.exists() for topics in remaining) else ALL_DONE
