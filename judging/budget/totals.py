"""Count each assessor's judgments and time.

A topic is assigned under the write lock, which must not be held for a scan of the whole log. The
log only grows, so the totals of its older entries are cached.
"""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Min, Q, Sum
from django.utils import timezone

from judging.log.current import JudgmentRole
from judging.models import Campaign, Judgment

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
    ids = Judgment.objects.order_by("-pk").values_list("pk", flat=True)
    committed = ids.filter(created_at__lt=timezone.now() - LONGEST_COMMIT_DELAY).first() or 0
    older = extend(campaign, cache.get(key) or LogTotals(0, Counter(), Counter()), committed)
    cache.set(key, older, CACHE_SECONDS)
    return extend(campaign, older, ids.first() or 0)


def extend(campaign: Campaign, totals: LogTotals, last: int) -> LogTotals:
    """Add the entries up to the id `last` to earlier totals."""
    if last <= totals.last:
        return totals
    members = list(campaign.members.values_list("pk", flat=True))
    new = Judgment.objects.filter(assessor__in=members, pk__gt=totals.last, pk__lte=last)
    opinions = Judgment.objects.filter(OPINION, topic__in=new.values("topic"))
    firsts = opinions.values("assessor", "topic", "document").annotate(first=Min("pk"))
    ids = firsts.filter(first__gt=totals.last, first__lte=last).values("first")
    gained = Counter(dict(new.filter(pk__in=ids).values_list("assessor").annotate(Count("pk"))))
    seconds = Counter(dict(new.values_list("assessor").annotate(Sum("active_seconds"))))
    return LogTotals(last, totals.judgments + gained, totals.seconds + seconds)
