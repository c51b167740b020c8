"""The progress of the judging, the work that is left, and how much of it the budget covers."""

from typing import NamedTuple

from django.db.models import Q, Sum

from judging.budget.spending import count_affordable, may_go_on, may_open_topic, topics_under_way
from judging.models import Campaign
from judging.selection.availability import held, topics_owed_second_opinion
from judging.selection.top_ups import count_requested, count_top_up_room
from judging.selection.topic_subsets import untouched_topics

# The size of an advised top-up, relative to the targets so far. A much smaller one changes little.
TOP_UP_SHARE = 0.5


class Affordable(NamedTuple):
    """The work that the budget covers."""

    topics_under_way: bool
    # The next that is waiting, or else one that is left out.
    next_topic: bool
    second_opinion: bool
    # How many judgments of the advised top-up.
    top_up: int


class Progress(NamedTuple):
    """The number of topics in each state, and what could be judged next."""

    finished: int
    under_way: int
    waiting: int
    # Neither selected nor started.
    left_out: int
    # Owed or under way.
    second_opinions: int
    # The query of the next waiting topic.
    next_query: str
    # The judgments of a top-up that the worker has yet to distribute.
    top_up_owed: int
    # The size of top-up to advise. It is 0 if the finished topics have nothing left to judge.
    top_up: int
    affordable: Affordable
    # The judgments of every top-up so far.
    topped_up: int = 0

    @property
    def planned(self) -> int:
        return self.finished + self.under_way + self.waiting

    @property
    def unfinished(self) -> int:
        return self.under_way + self.waiting


def measure_progress(campaign: Campaign) -> Progress:
    untouched, finished = untouched_topics(campaign), campaign.topics.exclude(finished_at=None)
    first = untouched.order_by("-is_selected", "position").first()
    owed = topics_owed_second_opinion(campaign)
    second_opinions = campaign.topics.filter(Q(pk__in=owed) | held(True))
    second = second_opinions.filter(~held(True)).order_by("position").first()
    judged = finished.aggregate(all=Sum("target", default=0) + Sum("top_up", default=0))["all"]
    top_up = count_top_up_room(campaign, max(1, round(TOP_UP_SHARE * judged)))
    can_go_on = may_go_on(campaign)
    return Progress(
        finished=finished.count(),
        under_way=topics_under_way(campaign).count(),
        waiting=untouched.filter(is_selected=True).count(),
        left_out=untouched.filter(is_selected=False).count(),
        second_opinions=second_opinions.count(),
        next_query=first.query if first else "",
        top_up_owed=campaign.top_up_owed,
        top_up=top_up,
        affordable=Affordable(
            topics_under_way=can_go_on,
            next_topic=first is not None and may_open_topic(campaign, first),
            second_opinion=may_open_topic(campaign, second) if second else can_go_on,
            top_up=count_affordable(campaign, top_up) if can_go_on else 0,
        ),
        topped_up=count_requested(campaign),
    )
