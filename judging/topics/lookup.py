"""Find a campaign's topics by the ids that a user typed."""

from collections.abc import Collection

from judging.models import Campaign
from qrelay.data.topics import match_topics


def resolve_topic_ids(campaign: Campaign, typed: Collection[str]) -> list[str]:
    """Spell each id as the campaign does, so that 7 finds topic 007. Unknown ids are kept."""
    keys = campaign.topics.values_list("key", flat=True)
    if keys.filter(key__in=typed).count() == len(typed):
        return list(typed)
    spellings = match_topics(typed, set(keys))
    return [spellings.get(topic, topic) for topic in typed]
