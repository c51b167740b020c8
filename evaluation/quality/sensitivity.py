"""How much the ranking of the runs depends on whose grades are used."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from evaluation.scores.campaign_data import CampaignData
from evaluation.scores.estimates import estimate_topics
from evaluation.scores.tables import ScoreTable, ScoringMethod
from judging.log.current import JudgmentRole
from judging.log.topic_states import load_topic_states
from qrelay.analysis.correlation import kendall_tau
from qrelay.analysis.stopping import EQUIVALENT_TAU

# Twice the size of a usual track, and few enough to score twice with every snapshot.
MAX_TOPICS = 100


class OpinionScores(NamedTuple):
    """A run's score and rank with first opinions and with second opinions."""

    name: str
    first: float
    second: float
    first_rank: int
    second_rank: int


class Sensitivity(NamedTuple):
    """The comparison of the two rankings."""

    method: ScoringMethod
    topics: int
    # None where either set of grades ties all the runs.
    tau: float | None
    runs: list[OpinionScores]

    @property
    def is_stable(self) -> bool:
        return self.tau is not None and self.tau >= EQUIVALENT_TAU


def compare_rankings(data: CampaignData, topic_ids: Collection[int]) -> Sensitivity | None:
    """Rank the runs by first and by second opinions, on the topics that were judged twice.

    Other topics have one opinion only, so they would inflate the agreement.
    """
    runs = data.runs
    if not topic_ids or len(runs) < 2:
        return None
    shuffled = data.campaign.topics.filter(pk__in=topic_ids).order_by("position")
    topic_ids = list(shuffled.values_list("pk", flat=True)[:MAX_TOPICS])
    first, second = (
        score_with_role(data, topic_ids, role) for role in (JudgmentRole.FIRST, JudgmentRole.SECOND)
    )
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


def score_with_role(data: CampaignData, topic_ids: Collection[int], trusted: str) -> ScoreTable:
    """Compute the headline's score table from the opinions of the `trusted` role."""
    campaign = data.campaign
    current_by_topic = {
        pk: data.current_by_topic[pk].without(JudgmentRole.ADJUDICATION) for pk in topic_ids
    }
    topics = campaign.topics.filter(pk__in=topic_ids).order_by("pk")
    topics_with_states = list(
        load_topic_states(campaign, topics, trusted, current_by_topic, runs=data.runs)
    )
    return estimate_topics(
        campaign, data.runs, topics_with_states, current_by_topic, trusted, max_tables=1
    ).tables[0]
