"""Rewrite a run's scores as probabilities of relevance."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from scipy.optimize import isotonic_regression

from qrelay.data.runs import Run
from qrelay.distributions.curve import Curve, fit_curves
from qrelay.distributions.models import MODELS
from qrelay.distributions.scores import Floats, ScoredList
from qrelay.errors import InputError
from qrelay.wording import count_of, name_some

# The precision-recall curve alone, read at each rank. It needs no distribution.
BY_RANK = "curve"
# Documents with different scores stay at least this far apart, even in single precision.
STEP = 1e-6


def calibrate_run(
    run: Run,
    grades: Mapping[str, Mapping[str, int]],
    *,
    min_grade: int = 1,
    model: str = BY_RANK,
    on_topic: Callable[[], object] = lambda: None,
) -> Run:
    """The same ranking, with probabilities for scores. Its notes say where the model gave way."""
    lists = [ScoredList.of(run.ranking(t), grades.get(t, {}), min_grade) for t in run.topics]
    if grades and not any(scored.judged.any() for scored in lists):
        raise InputError(
            f"The judgments name none of the documents of run {run.name}. "
            "Make the topic and document ids agree."
        )
    probabilities, unfitted = [], defaultdict(list)
    for topic, scored, curve in zip(run.topics, lists, fit_curves(lists), strict=True):
        if obstacle := model != BY_RANK and scored.obstacle():
            unfitted[obstacle].append(topic)
        chances = _find_probabilities(scored, curve, BY_RANK if obstacle else model)
        probabilities.append(_keep_order(chances, scored.scores))
        on_topic()
    notes = tuple(
        f"The ranks were used for {count_of(len(topics), 'topic')} ({name_some(topics)}), "
        f"since the list has {obstacle}."
        for obstacle, topics in unfitted.items()
    )
    return replace(run, scores=np.concatenate(probabilities), notes=notes)


def _find_probabilities(scored: ScoredList, curve: Curve, model: str) -> Floats:
    if model == BY_RANK:
        return curve.probability(np.arange(len(scored.scores)) + 0.5)
    return MODELS[model].fit(scored, curve).probability(scored.scale(scored.scores))


def _keep_order(chances: Floats, scores: Floats) -> Floats:
    """A mixture's posterior can fall as the score rises. Ties stay ties, and no new ones form."""
    _, levels, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    means = np.bincount(levels, chances) / sizes
    falling = isotonic_regression(means, weights=sizes, increasing=False).x
    return (falling.clip(STEP, 1 - STEP) * (1 - STEP) ** np.arange(len(sizes)))[levels]
