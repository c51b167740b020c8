"""What a campaign has spent, what it is committed to, and whether another topic may open."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, F, Func, IntegerField, OuterRef, QuerySet, Sum
from django.db.models.functions import Least

from judging.budget.totals import total_log
from judging.log.current import CurrentJudgments, JudgmentRole, read_current_judgments
from judging.models import Assignment, Campaign, Judgment, Member, Overhead, Topic
from qrelay.analysis.planning import PUBLISHED_TIMINGS


@dataclass(frozen=True)
class Effort:
    """An amount of work, in each unit that a budget can have."""

    judgments: int = 0
    hours: float = 0
    money: float = 0

    @classmethod
    def priced(cls, judgments: int, seconds: float, hourly_rate: float) -> "Effort":
        return cls(judgments, seconds / 3600, seconds / 3600 * hourly_rate)

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            self.judgments + other.judgments, self.hours + other.hours, self.money + other.money
        )

    def amount(self, unit: str) -> float:
        return getattr(self, unit)

    def fits(self, campaign: Campaign) -> bool:
        return campaign.budget is None or self.amount(campaign.budget_unit) <= campaign.budget

    @property
    def pace(self) -> float:
        """Seconds per judgment. With no judgment yet, use the slowest published timing."""
        if not self.judgments:
            return max(PUBLISHED_TIMINGS.judgment.values())
        return self.hours * 3600 / self.judgments


class ArrayLength(Func):
    """The length of a JSON array, on either database."""

    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length")


def hourly_rate(campaign: Campaign, assessor: Member | None) -> float:
    if assessor is None or assessor.hourly_rate is None:
        return campaign.hourly_rate
    return assessor.hourly_rate


def spending(campaign: Campaign) -> Effort:
    """Add up what has been spent. A changed grade counts once; excluded work counts too."""
    totals, members = total_log(campaign), campaign.members.in_bulk()
    overheads = Overhead.objects.filter(assessor__in=members).values_list("assessor")
    total = Effort(totals.judgments)
    for assessor, seconds in [*totals.seconds.items(), *overheads.annotate(Sum("active_seconds"))]:
        total += Effort.priced(0, seconds, hourly_rate(campaign, members[assessor]))
    return total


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


def commitments(campaign: Campaign, pace: float) -> Effort:
    """Estimate the cost of finishing the topics and second opinions that are under way."""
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
    topics = Topic.objects.filter(pk__in={pk for pk, _ in work})
    needed = judgments_needed(topics)
    current_by_topic = read_current_judgments(Judgment.objects.filter(topic__in=topics))
    total = Effort()
    for pk, role in work:
        remaining = max(0, needed[pk] - count_grades(current_by_topic[pk], role))
        total += Effort.priced(
            remaining, remaining * pace, hourly_rate(campaign, holders.get((pk, role)))
        )
    return total


def count_grades(current: CurrentJudgments, role: str) -> int:
    return sum(entry.grade is not None for entry in current.of(role).values())


def may_open_topic(campaign: Campaign, topic: Topic, assessor: Member | None = None) -> bool:
    """Say whether a whole topic, or a second opinion on a finished one, fits into the budget.

    A topic under way may always go on, so that it ends as a valid sample.
    """
    if campaign.budget is None or topics_under_way(campaign).filter(pk=topic.pk).exists():
        return True
    needed = judgments_needed(Topic.objects.filter(pk=topic.pk))[topic.pk]
    return has_room(campaign, needed, assessor)


def has_room(campaign: Campaign, judgments: int, assessor: Member | None = None) -> bool:
    """Say whether this many more judgments fit, beside what is spent and committed."""
    spent = spending(campaign)
    price = Effort.priced(judgments, judgments * spent.pace, hourly_rate(campaign, assessor))
    return (spent + commitments(campaign, spent.pace) + price).fits(campaign)
