"""What the work so far has cost, and from that the expected price of more judgments."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, Sum

from judging.budget.totals import total_log
from judging.database.compiled import compiled_query
from judging.models import Campaign, Member, Overhead
from qrelay.analysis.planning import PUBLISHED_TIMINGS

# The slowest pace that the Million Query track published, in seconds per judgment.
PUBLISHED_PACE = max(PUBLISHED_TIMINGS.judgment.values())
# The mean of fewer judgments says too little about the next ones.
MIN_PACE_JUDGMENTS = 10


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
    def pace(self) -> float | None:
        """The measured seconds per judgment."""
        return self.hours * 3600 / self.judgments if self.judgments else None

    def predict_pace(self, prior: float) -> float:
        """Predict the seconds per judgment, making up too few judgments at the `prior` pace."""
        missing = max(0, MIN_PACE_JUDGMENTS - self.judgments)
        return (self.hours * 3600 + missing * prior) / (self.judgments + missing)


class Prices:
    """A campaign's spending, and the pace and rate at which its work is expected to go on."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.by_assessor = read_efforts(campaign)
        self.spent = sum(self.by_assessor.values(), Effort())
        self.pace = self.spent.predict_pace(PUBLISHED_PACE)
        hours, money = self.spent.hours, self.spent.money
        self.hourly_rate = money / hours if hours else campaign.hourly_rate

    def price(self, judgments: int, assessor: Member | None = None) -> Effort:
        """Price judgments at an assessor's own pace and rate, or else at the campaign's means."""
        if assessor is not None:
            pace = self.by_assessor.get(assessor.pk, Effort()).predict_pace(self.pace)
            return Effort.priced(judgments, judgments * pace, hourly_rate(self.campaign, assessor))
        return Effort.priced(judgments, judgments * self.pace, self.hourly_rate)


def hourly_rate(campaign: Campaign, assessor: Member) -> float:
    return campaign.hourly_rate if assessor.hourly_rate is None else assessor.hourly_rate


def read_efforts(campaign: Campaign) -> dict[int, Effort]:
    """Add up each member's work, by id. A changed grade counts once; excluded work counts too."""
    members = {member.pk: member for member in read_members(campaign.pk)}
    totals, overhead = total_log(campaign), dict(sum_overheads(campaign.pk))
    return {
        pk: Effort.priced(
            totals.judgments[pk],
            totals.seconds[pk] + overhead.get(pk, 0),
            hourly_rate(campaign, member),
        )
        for pk, member in members.items()
    }


@compiled_query
def read_members(campaign_id: int) -> QuerySet[Member]:
    return Member.objects.filter(campaign=campaign_id)


@compiled_query
def sum_overheads(campaign_id: int) -> QuerySet[Overhead, Any]:
    steps = Overhead.objects.filter(assessor__campaign=campaign_id)
    return steps.values_list("assessor").annotate(Sum("active_seconds"))
