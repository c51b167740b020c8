"""Every stretch of active time, with who spent it on what."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple, TypeVar

from evaluation.record import Record
from judging.budget.spending import Effort, hourly_rate
from judging.budget.totals import OPINION
from judging.models import Overhead

Key = TypeVar("Key", bound=Hashable)

JUDGING = "judging"


class Stint(NamedTuple):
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


def read_ledger(record: Record) -> list[Stint]:
    """Oldest first. It adds up to `judging.budget.spending.spending`."""
    campaign = record.campaign
    entries = [*judging_stints(record), *overhead_stints(record)]
    rates = {member.pk: hourly_rate(campaign, member) for member in campaign.members.all()}
    priced = (stint._replace(hourly_rate=rates[stint.assessor_id]) for stint in entries)
    return sorted(priced, key=attrgetter("at"))


def judging_stints(record: Record) -> Iterator[Stint]:
    log = record.log.exclude(assessor=None).annotate(is_opinion=OPINION).order_by("pk")
    fields = ("created_at", "assessor", "topic", "document", "is_opinion", "active_seconds")
    paid = set()
    for at, assessor, topic, document, is_opinion, seconds in log.values_list(*fields):
        is_new = is_opinion and (assessor, topic, document) not in paid
        if is_new:
            paid.add((assessor, topic, document))
        yield Stint(at, assessor, topic, JUDGING, bool(is_new), seconds, 0)


def overhead_stints(record: Record) -> Iterator[Stint]:
    for step in Overhead.objects.filter(assessor__campaign=record.campaign).order_by("pk"):
        who, seconds = step.assessor_id, step.active_seconds
        yield Stint(step.created_at, who, step.topic_id, step.step, False, seconds, 0)


def add_up(stints: Iterable[Stint]) -> Effort:
    judgments, seconds, pay = 0, 0.0, 0.0
    for stint in stints:
        judgments += stint.is_judgment
        seconds += stint.seconds
        pay += stint.seconds * stint.hourly_rate
    return Effort(judgments, seconds / 3600, pay / 3600)


def group_by(stints: Iterable[Stint], key: Callable[[Stint], Key]) -> dict[Key, list[Stint]]:
    groups = defaultdict(list)
    for stint in stints:
        groups[key(stint)].append(stint)
    return dict(groups)
