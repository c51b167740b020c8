"""Analyses of a score table by topic: reliability and hardness."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from evaluation.scores.categories import ALL_TOPICS, categorise
from evaluation.scores.tables import ScoreTable
from judging.models import Topic
from qrelay.analysis.hardness_study import Correlation, study_hardness
from qrelay.analysis.reliability import Reliability, assess_reliability
from qrelay.analysis.subsampling import TauPoint, tau_by_topic_count
from qrelay.data.topic_state import TopicState

# A correlation over fewer topics is always 1 or -1.
MIN_TOPICS_TO_CORRELATE = 3


class CategoryReliability(NamedTuple):
    """The reliability on one category of topics, or on all of them."""

    # Such as "length: short".
    name: str
    reliability: Reliability
    taus: list[TauPoint]
    # The rows of its topics in a score table.
    rows: list[int]

    @property
    def facet(self) -> str:
        return self.name.partition(": ")[0]


def assess_groups(
    table: ScoreTable, topics: Sequence[Topic], seed: int
) -> Iterator[CategoryReliability]:
    """Assess the reliability on all scored topics, and then on each category."""
    scores, rows = table.topic_scores, np.flatnonzero(table.is_scored)
    if min(scores.shape) < 2:
        return
    categories = categorise(list(compress(topics, table.is_scored)))
    for name, among in {ALL_TOPICS: np.ones(len(rows), bool), **categories}.items():
        taus = tau_by_topic_count(scores, np.random.default_rng(seed), among)
        yield CategoryReliability(
            name, assess_reliability(scores[among]), taus, rows[among].tolist()
        )


def correlate_hardness(
    table: ScoreTable, states: Sequence[TopicState], seed: int
) -> list[Correlation]:
    """Correlate predicted hardness with low scores, if there are enough topics and runs."""
    if table.is_scored.sum() < MIN_TOPICS_TO_CORRELATE or len(table.runs) < 2:
        return []
    scored = compress(states, table.is_scored)
    pools = (replace(topic.pool, ranks=topic.pool.ranks[table.runs]) for topic in scored)
    return study_hardness(pools, table.topic_scores, np.random.default_rng(seed)).correlations
