"""How much each assessor has done. The log only grows, so its older part is added up once.

A topic is opened under the write lock, which must not be held for a walk through the whole log.
"""

from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Q, Sum
from django.utils import timezone

from judging.log.current import Role
from judging.models import Campaign, Judgment

# Gold checks and "cannot judge" take time, but add no judgment to the collection.
OPINION = Q(answer=Judgment.Answer.GRADE, role__in=[Role.FIRST, Role.SECOND])
# On PostgreSQL an entry may be committed after one with a later id, but not this much later.
SETTLED = timedelta(minutes=2)
KEPT_SECONDS = 24 * 3600


class LogTotals(NamedTuple):
    # The id of the last entry that it covers.
    last: int
    judgments: int
    # By assessor's id.
    seconds: Counter[int]


def total_log(campaign: Campaign) -> LogTotals:
    """A changed grade counts once."""
    key = f"tally-{campaign.pk}-{campaign.created_at.timestamp()}"
    ids = Judgment.objects.order_by("-pk").values_list("pk", flat=True)
    settled = ids.filter(created_at__lt=timezone.now() - SETTLED).first() or 0
    older = extend(campaign, cache.get(key) or LogTotals(0, 0, Counter()), settled)
    cache.set(key, older, KEPT_SECONDS)
    return extend(campaign, older, ids.first() or 0)


def extend(campaign: Campaign, tally: LogTotals, last: int) -> LogTotals:
    if last <= tally.last:
        return tally
    members = list(campaign.members.values_list("pk", flat=True))
    new = Judgment.objects.filter(assessor__in=members, pk__gt=tally.last, pk__lte=last)
    opinions = Judgment.objects.filter(OPINION, topic__in=new.values("topic"))
    distinct = opinions.values("assessor", "topic", "document").distinct()
    gained = distinct.filter(pk__lte=last).count() - distinct.filter(pk__lte=tally.last).count()
    seconds = Counter(dict(new.values_list("assessor").annotate(Sum("active_seconds"))))
    return LogTotals(last, tally.judgments + gained, tally.seconds + seconds)
