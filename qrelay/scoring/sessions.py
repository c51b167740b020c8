"""Score session systems, each of which gives three lists.

RL1 answers the first query, RL2 the reformulation alone, and RL3 the reformulation with
knowledge of the first query.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from qrelay.data.qrels import ByPair, Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.data.topics import Topic, respell_topics
from qrelay.errors import InputError
from qrelay.measures import Measure, require_form
from qrelay.measures.inputs.matches import list_ranks
from qrelay.measures.inputs.sessions import SessionTopic, find_first_list, parse_list_name
from qrelay.measures.ndcg import exponential_gain
from qrelay.measures.session_ndcg import takes_session_gains
from qrelay.scoring.results import Results, RunScores
from qrelay.scoring.scorers import Measures, Scorer, make_scorer
from qrelay.scoring.significance import paired_t_test

ALL_KINDS = "all"


class HistoryEffect(NamedTuple):
    """One system's RL3 against its RL2, on the topics of one kind."""

    system: str
    kind: str
    topics: int
    without_history: float
    with_history: float
    # Counts of topics.
    better: int
    worse: int
    # Of a paired t-test, not corrected.
    p_value: float


def make_session_scorer(qrels: Qrels, runs: list[Run], measures: Measures) -> Scorer:
    """Make a scorer that reports each session measure with its second list, RL2 or RL3."""
    of_session = {name: m for name, m in measures.items() if m.definition.session}
    if condensed := [name for name, measure in of_session.items() if measure.judged_only]:
        raise InputError(f"{condensed[0]} scores whole lists. Drop --judged-only, or that measure.")
    of_list = {name: m for name, m in measures.items() if name not in of_session}
    second_grades = {topic: qrels.second_grades.get(topic, {}) for topic in qrels.grades}
    first, second = (
        _make_list_scorer(qrels.grades, of_list),
        _make_list_scorer(second_grades, of_list),
    )
    by_name = {run.name: run for run in runs}
    topics = {t: _align_grades(qrels.grades[t], second_grades[t]) for t in qrels.grades}

    def score_pair(pair: tuple[Run, Run], topic: str, measure: Measure) -> float:
        documents, grades = topics[topic]
        ranks = (list_ranks(run.document_ranks(topic), documents) for run in pair)
        return require_form(measure, "session", qrels.kind)(grades, *ranks, measure).item()

    def score(run: Run) -> RunScores:
        if parse_list_name(run.name)[1] == 1:
            return first(run)
        scores = second(run)
        for name, measure in of_session.items():
            pair = by_name[find_first_list(run.name, by_name)], run
            scores[name] = {topic: score_pair(pair, topic, measure) for topic in topics}
        return scores

    return score


def history_effects(
    results: Results, kinds: Mapping[str, str], measure: str = "nDCG@10"
) -> list[HistoryEffect]:
    """Test each system's RL3 against its RL2. `kinds` gives each topic's reformulation type."""
    lists = {parse_list_name(run): scores.get(measure) for run, scores in results.by_topic.items()}
    kinds, effects = respell_topics(kinds, results.topics), []
    for (system, number), with_history in lists.items():
        if number == 3 and with_history and (without_history := lists.get((system, 2))):
            topics = [topic for topic in with_history if topic in without_history]
            groups = [(ALL_KINDS, topics), *_by_kind(topics, kinds)]
            for kind, group in groups:
                pair = np.array([[without_history[topic], with_history[topic]] for topic in group])
                effects.append(_effect(system, kind, pair.reshape(-1, 2)))
    return effects


def kinds_of(topics: Iterable[Topic]) -> dict[str, str]:
    """Find each topic's reformulation type: its category "kind" or "type", or else its first."""
    kinds = {}
    for topic in topics:
        named = [v for name, v in topic.categories.items() if name.lower() in ("kind", "type")]
        kinds[topic.id] = next(iter([*named, *topic.categories.values()]), "")
    return kinds


def _by_kind(topics: list[str], kinds: Mapping[str, str]) -> Iterable[tuple[str, list[str]]]:
    groups: dict[str, list[str]] = {}
    for topic in filter(kinds.get, topics):
        groups.setdefault(kinds[topic].lower(), []).append(topic)
    return sorted(groups.items())


def _effect(system: str, kind: str, scores: np.ndarray) -> HistoryEffect:
    gains = scores[:, 1] - scores[:, 0]
    before, after = (scores.sum(axis=0) / max(1, len(scores))).tolist()
    better, worse = int((gains > 1e-12).sum()), int((gains < -1e-12).sum())
    p_value = float(paired_t_test(gains[:, None])[0])
    return HistoryEffect(system, kind, len(gains), before, after, better, worse, p_value)


def _align_grades(first: dict[str, int], second: dict[str, int]) -> tuple[list[str], SessionTopic]:
    """List the documents that are relevant to either query, with their grades as a single draw."""
    documents = [d for d in first | second if max(first.get(d, 0), second.get(d, 0)) > 0]
    grades = (np.array([[by.get(d, 0) for d in documents]], int) for by in (first, second))
    return documents, SessionTopic(*grades)


def _make_list_scorer(grades: ByPair[int], measures: Measures) -> Scorer:
    """Make a scorer of single lists, with the Session track's exponential gains for nDCG."""
    gains = {
        # Negative grades stay so, since they mark what judged_only removes.
        topic: dict(zip(by, np.where(row < 0, row, exponential_gain(row)).tolist(), strict=True))
        for topic, by in grades.items()
        for row in [np.fromiter(by.values(), int)]
    }
    graded = {name: measure for name, measure in measures.items() if takes_session_gains(measure)}
    others = {name: measure for name, measure in measures.items() if name not in graded}
    by_gain = make_scorer(Qrels(gains, QrelsKind.SESSION), graded)
    by_grade = make_scorer(Qrels(grades, QrelsKind.SESSION), others)
    return lambda run: by_grade(run) | by_gain(run)
