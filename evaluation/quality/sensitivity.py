"""Does the ranking of runs depend on whose grades are used?"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from evaluation.scores.campaign_data import CampaignData
from evaluation.scores.estimates import estimate_topics
from evaluation.scores.tables import ScoreTable, ScoringMethod
from judging.log.current import CurrentJudgments, Role
from judging.log.topic_states import load_topic_states
from qrelay.analysis.correlation import kendall_tau

# Rankings that agree this well are by custom taken as the same (Voorhees, 2000).
SAME_RANKING = 0.9
# Twice the size of a usual track, and few enough to score twice with every snapshot.
MOST_TOPICS = 100


class OpinionScores(NamedTuple):
    name: str
    first: float
    second: float
    first_rank: int
    second_rank: int


class Sensitivity(NamedTuple):
    method: ScoringMethod
    topics: int
    # None where either set of grades ties all the runs.
    tau: float | None
    runs: list[OpinionScores]

    @property
    def is_stable(self) -> bool:
        return self.tau is not None and self.tau >= SAME_RANKING


def compare_rankings(data: CampaignData, topic_ids: Collection[int]) -> Sensitivity | None:
    """On those topics alone: the others have one opinion, and could only make the two agree."""
    runs = list(data.campaign.runs.all())
    if not topic_ids or len(runs) < 2:
        return None
    shuffled = data.campaign.topics.filter(pk__in=topic_ids).order_by("position")
    topic_ids = list(shuffled.values_list("pk", flat=True)[:MOST_TOPICS])
    first, second = (score_by(data, topic_ids, role) for role in (Role.FIRST, Role.SECOND))
    values, others, second_order = first.estimate.value, second.estimate.value, second.order
    scores = [
        OpinionScores(
            runs[first.runs[index]].name,
            float(values[index]),
            float(others[index]),
            rank,
            second_order.index(index) + 1,
        )
        for rank, index in enumerate(first.order, 1)
    ]
    tau = float(kendall_tau(values, others)) if np.ptp(values) and np.ptp(others) else None
    return Sensitivity(first.method, len(topic_ids), tau, scores)


def score_by(data: CampaignData, topic_ids: Collection[int], trusted: str) -> ScoreTable:
    campaign = data.campaign
    current_by_topic = {pk: drop_adjudications(data.current_by_topic[pk]) for pk in topic_ids}
    topics = campaign.topics.filter(pk__in=topic_ids).order_by("pk")
    begun = list(load_topic_states(campaign, topics, trusted, current_by_topic))
    return estimate_topics(campaign, begun, current_by_topic, trusted, most_tables=1).tables[0]


def drop_adjudications(current: CurrentJudgments) -> CurrentJudgments:
    return CurrentJudgments(
        entry for entry in current.latest.values() if entry.role != Role.ADJUDICATION
    )
