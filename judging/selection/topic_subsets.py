"""Choose which of the topics that nobody has begun will be judged."""

from collections.abc import Callable

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from numpy.typing import NDArray

from judging.budget.spending import topics_under_way
from judging.campaigns.lookup import lock_campaign
from judging.models import Campaign, Topic
from judging.selection.plans import prepare_topics

Ids = NDArray[np.int64]


def draw_from_strata(ids: Ids, count: int, rng: np.random.Generator) -> Ids:
    """Draw one topic from each of `count` equal strata of hardness."""
    return np.array([rng.choice(band) for band in np.array_split(ids, count)])


# Each rule is given the topics' ids, easiest first.
RULES: dict[str, tuple[str, Callable[[Ids, int, np.random.Generator], Ids]]] = {
    "stratified": ("Spread evenly over hardness", draw_from_strata),
    "random": ("At random", lambda ids, count, rng: rng.choice(ids, count, replace=False)),
    "hardest": ("The hardest", lambda ids, count, rng: ids[-count:]),
    "easiest": ("The easiest", lambda ids, count, rng: ids[:count]),
}


def untouched_topics(campaign: Campaign) -> QuerySet[Topic]:
    return campaign.topics.filter(finished_at=None).exclude(pk__in=topics_under_way(campaign))


@transaction.atomic
def select_topics(campaign: Campaign, rule: str, count: int) -> int:
    """Select `count` topics by a rule, and return how many there were. Their order stays."""
    # No assessor takes a topic meanwhile.
    untouched = untouched_topics(lock_campaign(campaign))
    ids = np.array(untouched.order_by("hardness", "pk").values_list("pk", flat=True))
    count = min(count, len(ids))
    _, choose = RULES[rule]
    chosen = choose(ids, count, np.random.default_rng(campaign.seed)).tolist() if count else []
    untouched.update(is_selected=False)
    Topic.objects.filter(pk__in=chosen).update(is_selected=True)
    prepare_topics.request(campaign.pk)
    return count
