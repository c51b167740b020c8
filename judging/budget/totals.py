"""Count each assessor's judgments and time.

A topic is assigned under the write lock, which must not be held for a scan of the whole log. The
log only grows, so the totals of its older entries are cached.
"""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count, Min, Q, QuerySet, Sum
from django.utils import timezone

from judging.database.compiled import compiled_query
from judging.log.current import JudgmentRole
from judging.models import Campaign, Judgment, Member

# Gold checks and "cannot judge" take time, but add no judgment to the collection.
OPINION = Q(answer=Judgment.Answer.GRADE, role__in=[JudgmentRole.FIRST, JudgmentRole.SECOND])
# On PostgreSQL an entry may be committed after one with a later id, but not this much later.
LONGEST_COMMIT_DELAY = timedelta(minutes=2)
CACHE_SECONDS = 24 * 3600


class LogTotals(NamedTuple):
    """The totals of the log up to some entry."""

    # The id of the last entry that it covers.
    last: int
    # Both by assessor's id.
    judgments: Counter[int]
    seconds: Counter[int]


def total_log(campaign: Campaign) -> LogTotals:
    """Add up the whole log. A changed grade counts once."""
    key = f"assessor-totals-{campaign.pk}-{campaign.created_at.timestamp()}"
    [(committed,)] = read_last_id_before(timezone.now() - LONGEST_COMMIT_DELAY) or [(0,)]
    cached = cache.get(key) or LogTotals(0, Counter(), Counter())
    older = extend(campaign, cached, committed)
    cache.set(key, older, CACHE_SECONDS)
    [(last,)] = read_last_id() or [(0,)]
    return extend(campaign, older, last)


def extend(campaign: Campaign, totals: LogTotals, last: int) -> LogTotals:
    """Add the entries up to the id `last` to earlier totals."""
    if last <= totals.last:
        return totals
    gained = Counter(dict(count_new_judgments(campaign.pk, totals.last, last)))
    seconds = Counter(dict(sum_new_seconds(campaign.pk, totals.last, last)))
    return LogTotals(last, totals.judgments + gained, totals.seconds + seconds)


@compiled_query
def read_last_id() -> QuerySet[Judgment, tuple[int]]:
    return Judgment.stored.order_by("-pk").values_list("pk")[:1]


@compiled_query
def read_last_id_before(time: datetime) -> QuerySet[Judgment, tuple[int]]:
    return Judgment.stored.filter(created_at__lt=time).order_by("-pk").values_list("pk")[:1]


def new_entries(campaign_id: int, after: int, last: int) -> QuerySet[Judgment]:
    members = Member.objects.filter(campaign=campaign_id)
    return Judgment.stored.filter(assessor__in=members, pk__gt=after, pk__lte=last)


@compiled_query
def count_new_judgments(campaign_id: int, after: int, last: int) -> QuerySet[Judgment, Any]:
    """Count each member's new entries that are their first grade of a document."""
    new = new_entries(campaign_id, after, last)
    opinions = Judgment.stored.filter(OPINION, topic__in=new.values("topic"))
    firsts = opinions.values("assessor", "topic", "document").annotate(first=Min("pk"))
    ids = firsts.filter(first__gt=after, first__lte=last).values("first")
    return new.filter(pk__in=ids).values_list("assessor").annotate(Count("pk"))


@compiled_query
def sum_new_seconds(campaign_id: int, after: int, last: int) -> QuerySet[Judgment, Any]:
    new = new_entries(campaign_id, after, last)
    return new.values_list("assessor").annotate(Sum("active_seconds"))
