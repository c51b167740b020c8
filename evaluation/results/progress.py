"""The progress of the judging, and the next topic to open."""

from typing import NamedTuple

from judging.budget.spending import may_open_topic, topics_under_way
from judging.models import Campaign
from judging.selection.topic_subsets import untouched_topics


class Progress(NamedTuple):
    """The number of topics in each state."""

    finished: int
    under_way: int
    waiting: int
    # Neither selected nor started.
    left_out: int
    # The query of the next waiting topic.
    next_query: str
    budget_allows_next: bool

    @property
    def planned(self) -> int:
        return self.finished + self.under_way + self.waiting

    @property
    def unfinished(self) -> int:
        return self.under_way + self.waiting


def measure_progress(campaign: Campaign) -> Progress:
    untouched = untouched_topics(campaign)
    waiting = untouched.filter(is_selected=True)
    first = waiting.order_by("position").first()
    return Progress(
        finished=campaign.topics.exclude(finished_at=None).count(),
        under_way=topics_under_way(campaign).count(),
        waiting=waiting.count(),
        left_out=untouched.filter(is_selected=False).count(),
        next_query=first.query if first else "",
        budget_allows_next=first is not None and may_open_topic(campaign, first),
    )
