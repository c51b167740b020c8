"""The active time of a campaign, by assessor, topic and step."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple, TypeVar

from evaluation.scores.campaign_data import CampaignData
from judging.budget.prices import Effort, hourly_rate
from judging.budget.totals import OPINION
from judging.models import Overhead

Key = TypeVar("Key", bound=Hashable)

JUDGING = "judging"


class TimeEntry(NamedTuple):
    """The active time of one answer, or of one step of topic development."""

    at: datetime
    assessor_id: int
    # None for time spent on offered queries of which none was chosen.
    topic_id: int | None
    # JUDGING, or a step of topic development.
    step: str
    # False for a changed grade, an undo, a gold check and "cannot judge".
    is_judgment: bool
    seconds: float
    hourly_rate: float


def read_time_entries(data: CampaignData) -> list[TimeEntry]:
    """Read all entries, oldest first. Their sum equals `Prices.spent`."""
    campaign = data.campaign
    unpriced = [*read_judging_times(data), *read_overhead_times(data)]
    rates = {member.pk: hourly_rate(campaign, member) for member in campaign.members.all()}
    priced = (entry._replace(hourly_rate=rates[entry.assessor_id]) for entry in unpriced)
    return sorted(priced, key=attrgetter("at"))


def read_judging_times(data: CampaignData) -> Iterator[TimeEntry]:
    log = data.log.exclude(assessor=None).annotate(is_opinion=OPINION).order_by("pk")
    fields = ("created_at", "assessor", "topic", "document", "is_opinion", "active_seconds")
    paid = set()
    for at, assessor, topic, document, is_opinion, seconds in log.values_list(*fields):
        is_new = is_opinion and (assessor, topic, document) not in paid
        if is_new:
            paid.add((assessor, topic, document))
        yield TimeEntry(at, assessor, topic, JUDGING, bool(is_new), seconds, 0)


def read_overhead_times(data: CampaignData) -> Iterator[TimeEntry]:
    for step in Overhead.objects.filter(assessor__campaign=data.campaign).order_by("pk"):
        who, seconds = step.assessor_id, step.active_seconds
        yield TimeEntry(step.created_at, who, step.topic_id, step.step, False, seconds, 0)


def sum_effort(entries: Iterable[TimeEntry]) -> Effort:
    judgments, seconds, pay = 0, 0.0, 0.0
    for entry in entries:
        judgments += entry.is_judgment
        seconds += entry.seconds
        pay += entry.seconds * entry.hourly_rate
    return Effort(judgments, seconds / 3600, pay / 3600)


def group_by(
    entries: Iterable[TimeEntry], key: Callable[[TimeEntry], Key]
) -> dict[Key, list[TimeEntry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return dict(groups)
