"""Rewrite a run's scores as probabilities of relevance."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import isotonic_regression

from qrelay.data.runs import Run
from qrelay.data.topics import respell_topics
from qrelay.distributions.curve import PrecisionRecallCurve, fit_curves
from qrelay.distributions.models import MODELS
from qrelay.distributions.scores import Floats, ScoredList
from qrelay.errors import InputError
from qrelay.wording import count_of, name_some

# The model that evaluates the precision-recall curve at each rank, with no score distribution.
BY_RANK = "curve"
# Documents with different scores stay at least this far apart, even in single precision.
MIN_GAP = 1e-6


def calibrate_run(
    run: Run,
    grades: Mapping[str, Mapping[str, int]],
    *,
    min_grade: int = 1,
    model: str = BY_RANK,
    on_topic: Callable[[], object] = lambda: None,
) -> Run:
    """Return the same ranking with probabilities of relevance as its scores.

    The notes of the result name the topics where the model could not be fitted.
    """
    grades = respell_topics(grades, run.topics)
    lists = [ScoredList.of(run.ranking(t), grades.get(t, {}), min_grade) for t in run.topics]
    if grades and not any(scored.judged.any() for scored in lists):
        raise InputError(
            f"The judgments name none of the documents of run {run.name}. "
            "Make the topic and document ids agree."
        )
    probabilities, unfitted = [], defaultdict(list)
    for topic, scored, curve in zip(run.topics, lists, fit_curves(lists), strict=True):
        if reason := model != BY_RANK and scored.find_unfittable_reason():
            unfitted[reason].append(topic)
        raw = _predict_probabilities(scored, curve, BY_RANK if reason else model)
        probabilities.append(_make_monotone(raw, scored.scores))
        on_topic()
    notes = tuple(
        f"The ranks were used for {count_of(len(topics), 'topic')} ({name_some(topics)}), "
        f"since the list has {reason}."
        for reason, topics in unfitted.items()
    )
    return replace(run, scores=np.concatenate(probabilities), notes=notes)


def _predict_probabilities(scored: ScoredList, curve: PrecisionRecallCurve, model: str) -> Floats:
    if model == BY_RANK:
        return curve.probability(np.arange(len(scored.scores)) + 0.5)
    return MODELS[model].fit(scored, curve).probability(scored.scale(scored.scores))


def _make_monotone(probabilities: Floats, scores: Floats) -> Floats:
    """Make the probabilities strictly monotone in the scores, by isotonic regression.

    A mixture's posterior can fall as the score rises. Ties are kept, and no new ones form.
    """
    _, levels, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    means = np.bincount(levels, probabilities) / sizes
    decreasing = isotonic_regression(means, weights=sizes, increasing=False).x
    return (decreasing.clip(MIN_GAP, 1 - MIN_GAP) * (1 - MIN_GAP) ** np.arange(len(sizes)))[levels]
