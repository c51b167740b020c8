"""Score runs on partial judgments by the relevance model that campaigns use."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from qrelay.data.machine_labels import attach_labels
from qrelay.data.qrels import UNJUDGED, ByPair, Qrels
from qrelay.data.rankings import TopicRankings, gather_rankings
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.estimators.model import estimate_from
from qrelay.relevance import fit_relevance
from qrelay.scoring.results import Results, RunScores
from qrelay.scoring.scorers import Measures


def score_by_model(
    qrels: Qrels,
    runs: Iterable[Run],
    measures: Measures,
    machine_labels: ByPair[float] | None = None,
) -> Results:
    """Estimate the runs' scores. The model is fitted to all the runs, so each affects the rest."""
    if any(measure.definition.averages_by_target for measure in measures.values()):
        raise InputError("--estimator model gives no wMAP. Score a campaign's probabilities.")
    with gather_rankings(runs, list(qrels.grades)) as gathered:
        names = gathered.run_names
        topics = [
            _build_topic_state(topic, lists, qrels.grades[topic]) for topic, lists in gathered
        ]
    if machine_labels is not None:
        topics = attach_labels(topics, machine_labels)
    models = {
        min_grade: fit_relevance([replace(topic, min_grade=min_grade) for topic in topics])
        for min_grade in {measure.min_grade for measure in measures.values()}
    }
    scores: dict[str, RunScores] = {run: {} for run in names}
    intervals: dict[str, dict[str, tuple[float, float]]] = {run: {} for run in names}
    for name, measure in measures.items():
        estimate = estimate_from(models[measure.min_grade], str(measure.without_min_grade()))
        for row, run in enumerate(names):
            column = estimate.by_topic[:, row].tolist()
            scores[run][name] = dict(zip(qrels.grades, column, strict=True))
            intervals[run][name] = (float(estimate.low[row]), float(estimate.high[row]))
    notes = [f"Judgments: {note}" for note in qrels.notes]
    return Results("model", list(measures), scores, intervals=intervals, notes=notes)


def _build_topic_state(
    topic: str, rankings: TopicRankings, grades: Mapping[str, int]
) -> TopicState:
    documents = list(dict.fromkeys([*rankings.candidates(), *grades]))
    # Junk (-2) was judged, and is not relevant.
    listed = [grades.get(document, UNJUDGED) for document in documents]
    known = np.array([grade if grade >= UNJUDGED else 0 for grade in listed], np.int16)
    return TopicState(topic, rankings.pool(documents), known)
