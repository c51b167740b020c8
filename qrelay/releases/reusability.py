"""A leave-one-run-out test of how well a release scores runs that had no part in its campaign.

It extends Zobel's (1998) test to pools that are judged in part. A left-out run takes with it the
judgments that would probably not have been made without it, and is then scored as a new run.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import UNJUDGED, Qrels
from qrelay.data.topic_state import TopicState
from qrelay.estimators.expected import expect
from qrelay.imputation import estimate_by_imputation
from qrelay.measures import parse_measure
from qrelay.releases.release import Release
from qrelay.relevance import fit_relevance

# Each left-out run needs a fit of its own, so a large campaign is tested on a sample.
MAX_RUNS, MAX_TOPICS, MIN_TOPICS = 100, 50, 5
# Left-out runs times the judgments of the sampled topics.
MAX_REFITTED_JUDGMENTS = 80_000


class LeftOutRun(NamedTuple):
    """One run's mean score on the tested topics, with and without its own judgments."""

    name: str
    removed_judgments: int
    score: float
    left_out_score: float

    @property
    def error(self) -> float:
        return self.left_out_score - self.score


class Reusability(NamedTuple):
    """The outcome of the test, best run first."""

    measure: str
    topic_count: int
    runs: list[LeftOutRun]

    @property
    def bias(self) -> float:
        return float(np.mean([run.error for run in self.runs]))

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean([run.error**2 for run in self.runs])))

    @property
    def worst(self) -> LeftOutRun:
        return max(self.runs, key=lambda run: abs(run.error))


def measure_reusability(release: Release) -> Reusability | None:
    """Leave out each run in turn, and score it by the first published measure of single lists."""
    if len(release.run_names) < 2:
        return None
    measure = next(name for name in release.measures if _is_plain_mean_of_lists(name))
    rows = _space_evenly(len(release.run_names), MAX_RUNS)
    topics = _sample_topics(release.pools.topics, len(rows))
    runs = []
    for row, score in zip(rows, _score(release, topics, measure, rows), strict=True):
        without = [leave_out(topic, row) for topic in topics]
        removed = _count_judgments(topics) - _count_judgments(without)
        (left_out_score,) = _score(release, without, measure, [row])
        runs.append(LeftOutRun(release.run_names[row], removed, score, left_out_score))
    return Reusability(measure, len(topics), sorted(runs, key=lambda run: -run.score))


def leave_out(topic: TopicState, row: int) -> TopicState:
    """Remove the judgments of the documents that a run ranks higher than every other run does.

    Those within the depth to which the other runs are fully judged stay. So in a depth pool,
    exactly the run's unique documents lose their judgments. A topic never loses all of them.
    """
    ranks = np.where(topic.pool.ranks > 0, topic.pool.ranks, np.inf)
    own, others = ranks[row], np.delete(ranks, row, axis=0).min(axis=0)
    first_unjudged = others[~topic.judged].min(initial=topic.pool.depth + 1)
    is_removed = (own < others) & (own <= topic.pool.depth) & (others >= first_unjudged)
    is_removed &= (topic.judged & ~is_removed).any()
    labels = topic.machine_labels
    if labels is not None:
        labels = np.where((own <= topic.pool.depth) & (others > topic.pool.depth), np.nan, labels)
    grades: NDArray[np.int16] = np.where(is_removed, UNJUDGED, topic.grades)
    return replace(topic, grades=grades, machine_labels=labels)


def _is_plain_mean_of_lists(measure: str) -> bool:
    definition = parse_measure(measure).definition
    return not (definition.session or definition.averages_by_target)


def _sample_topics(topics: Sequence[TopicState], run_count: int) -> list[TopicState]:
    per_topic = run_count * max(_count_judgments(topics) / len(topics), 1)
    count = int(np.clip(MAX_REFITTED_JUDGMENTS / per_topic, MIN_TOPICS, MAX_TOPICS))
    return [topics[index] for index in _space_evenly(len(topics), count)]


def _space_evenly(total: int, limit: int) -> list[int]:
    count = min(total, limit)
    return [step * total // count for step in range(count)]


def _count_judgments(topics: Sequence[TopicState]) -> int:
    return sum(int(topic.judged.sum()) for topic in topics)


def _score(
    release: Release, topics: Sequence[TopicState], measure: str, rows: list[int]
) -> list[float]:
    """Estimate some runs' mean scores from these topics' judgments alone."""
    parameters, parsed = release.pools.parameters, parse_measure(measure)
    if release.qrels is None or not release.is_imputed(parsed):
        name = str(parsed.with_min_grade(release.min_grade))
        probabilities = fit_relevance(topics, parameters).probabilities
        by_topic = [
            expect(name, topic.pool.ranks[rows], some).scores
            for topic, some in zip(topics, probabilities, strict=True)
        ]
        return np.mean(by_topic, axis=0).tolist()
    runs = {release.run_names[row]: row for row in rows}
    qrels = _select_judged(release.qrels, topics)
    imputed = estimate_by_imputation(
        qrels, topics, runs, [measure], release.qrels_min_grade, parameters
    )
    return imputed[measure].estimate.value.tolist()


def _select_judged(qrels: Qrels, topics: Sequence[TopicState]) -> Qrels:
    """Keep the subtopic or session judgments of the documents that still have a grade."""
    judged = {t.topic: {t.pool.documents[d] for d in np.flatnonzero(t.judged)} for t in topics}
    fields = {
        name: {t: {d: v for d, v in table[t].items() if d in judged[t]} for t in judged}
        for name in ("grades", "subtopics", "second_grades")
        if (table := getattr(qrels, name))
    }
    return replace(qrels, **fields)  # type: ignore[arg-type]
