"""Does the ranking of runs depend on whose grades are used?"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from evaluation.boards import Board, Method
from evaluation.estimates import estimate_topics
from evaluation.record import Record
from judging.log.current import CurrentJudgments, Role
from judging.log.topic_states import load_topic_states
from qrelay.analysis.correlation import kendall_tau

# Rankings that agree this well are by custom taken as the same (Voorhees, 2000).
SAME_RANKING = 0.9
# Twice the size of a usual track, and few enough to score twice with every snapshot.
MOST_TOPICS = 100


class RunScores(NamedTuple):
    name: str
    first: float
    second: float
    first_rank: int
    second_rank: int


class Sensitivity(NamedTuple):
    method: Method
    topics: int
    # None where either set of grades ties all the runs.
    tau: float | None
    runs: list[RunScores]

    @property
    def is_stable(self) -> bool:
        return self.tau is not None and self.tau >= SAME_RANKING


def compare_rankings(record: Record, topic_ids: Collection[int]) -> Sensitivity | None:
    """On those topics alone: the others have one opinion, and could only make the two agree."""
    runs = list(record.campaign.runs.all())
    if not topic_ids or len(runs) < 2:
        return None
    shuffled = record.campaign.topics.filter(pk__in=topic_ids).order_by("position")
    topic_ids = list(shuffled.values_list("pk", flat=True)[:MOST_TOPICS])
    first, second = (score_by(record, topic_ids, role) for role in (Role.FIRST, Role.SECOND))
    values, others, second_order = first.estimate.value, second.estimate.value, second.order
    scores = [
        RunScores(
            runs[first.runs[place]].name,
            float(values[place]),
            float(others[place]),
            rank,
            second_order.index(place) + 1,
        )
        for rank, place in enumerate(first.order, 1)
    ]
    tau = float(kendall_tau(values, others)) if np.ptp(values) and np.ptp(others) else None
    return Sensitivity(first.method, len(topic_ids), tau, scores)


def score_by(record: Record, topic_ids: Collection[int], trusted: str) -> Board:
    campaign = record.campaign
    standings = {pk: without_rulings(record.standings[pk]) for pk in topic_ids}
    topics = campaign.topics.filter(pk__in=topic_ids).order_by("pk")
    begun = list(load_topic_states(campaign, topics, trusted, standings))
    return estimate_topics(campaign, begun, standings, trusted, most_boards=1).boards[0]


def without_rulings(standing: CurrentJudgments) -> CurrentJudgments:
    return CurrentJudgments(
        entry for entry in standing.latest.values() if entry.role != Role.ADJUDICATION
    )
