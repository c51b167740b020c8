"""What a campaign is committed to, and whether more work fits into its budget."""

from bisect import bisect_left
from typing import Any

from django.db.models import Exists, F, Func, IntegerField, OuterRef, QuerySet
from django.db.models.functions import Least

from judging.budget.prices import Effort, Prices
from judging.database.compiled import compiled_query
from judging.log.current import JudgmentRole
from judging.log.owed import read_progress
from judging.models import Assignment, Campaign, Judgment, Member, Topic

# The judgments held back for each open desk: the one on show, and one in case that takes long.
MARGIN_JUDGMENTS = 2


class ArrayLength(Func):
    """The length of a JSON array, on either database."""

    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length")


def judgments_needed(topics: QuerySet[Topic]) -> dict[int, int]:
    """Return how many judgments each topic needs, by id: its target, or its pool if smaller."""
    most = Least(F("target") + F("top_up"), ArrayLength("pool__documents"))
    return dict(topics.values_list("pk", most))


def topics_under_way(campaign: Campaign) -> QuerySet[Topic]:
    """Select the unfinished topics that are assigned or have a judgment."""
    held = Assignment.objects.filter(topic=OuterRef("pk"), ended_at=None)
    begun = Judgment.objects.filter(
        topic=OuterRef("pk"), role=JudgmentRole.FIRST, assessor__is_excluded=False
    )
    return campaign.topics.filter(Exists(held) | Exists(begun), finished_at=None)


def commitments(prices: Prices) -> Effort:
    """Estimate the cost of finishing the topics, second opinions and top-ups under way."""
    campaign = prices.campaign
    held = Assignment.objects.filter(topic__campaign=campaign, ended_at=None)
    holders = {
        (
            lease.topic_id,
            JudgmentRole.SECOND if lease.is_second_opinion else JudgmentRole.FIRST,
        ): lease.assessor
        for lease in held.select_related("assessor")
    }
    work = {
        (pk, JudgmentRole.FIRST) for pk in topics_under_way(campaign).values_list("pk", flat=True)
    }
    work |= holders.keys()
    progress = read_progress(Topic.objects.filter(pk__in={pk for pk, _ in work}))
    costs = (prices.price(progress[each].owed, holders.get(each)) for each in work)
    return sum(costs, prices.price(campaign.top_up_owed))


def may_open_topic(campaign: Campaign, topic: Topic, assessor: Member | None = None) -> bool:
    """Say whether a whole topic, or a second opinion on a finished one, fits into the budget.

    A topic under way is paid for already, and may go on for as long as any work may.
    """
    if campaign.budget is None:
        return True
    if not may_go_on(campaign, assessor):
        return False
    if topics_under_way(campaign).filter(pk=topic.pk).exists():
        return True
    needed = judgments_needed(Topic.objects.filter(pk=topic.pk))[topic.pk]
    return count_affordable(campaign, needed, assessor) == needed


def may_go_on(campaign: Campaign, assessor: Member | None = None) -> bool:
    """Say whether a budget of hours or money has room for the next document of every open desk.

    Time can only be predicted, so a topic that fitted when it opened may have to stop early.
    """
    if campaign.budget is None or campaign.budget_unit == Campaign.Unit.JUDGMENTS:
        return True
    prices = Prices(campaign)
    desks = {assessor, *read_topic_holders(campaign.pk)}
    margins = (prices.price(MARGIN_JUDGMENTS, each) for each in desks)
    return sum(margins, prices.spent).fits(campaign)


@compiled_query
def read_topic_holders(campaign_id: int) -> QuerySet[Member]:
    members = Member.objects.filter(campaign=campaign_id)
    return members.filter(assignments__isnull=False, assignments__ended_at=None)


def count_affordable(campaign: Campaign, most: int, assessor: Member | None = None) -> int:
    """Count how many of `most` further judgments fit, beside what is spent and committed."""
    if campaign.budget is None:
        return most
    prices = Prices(campaign)
    taken = prices.spent + commitments(prices)

    def is_too_many(count: int) -> bool:
        return not (taken + prices.price(count, assessor)).fits(campaign)

    return bisect_left(range(1, most + 1), True, key=is_too_many)
