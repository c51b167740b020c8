"""Completed qrels: inferred grades with which an ordinary scorer reproduces the estimates.

Rounding each document's probability on its own biases every measure. So each topic takes one
whole draw from the posterior, and the draws are chosen together so that their errors cancel.
In ad hoc qrels, a local search then changes single grades to reduce what is left.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from qrelay.data.qrels import Qrels
from qrelay.data.topic_state import TopicState
from qrelay.imputation.estimates import fit_imputer
from qrelay.imputation.imputer import RunRows
from qrelay.measures import parse_measure
from qrelay.measures.inputs.matches import Floats
from qrelay.parameters import DEFAULT_PARAMETERS, Parameters

_MOST_SWEEPS = 20
# An error in a mean score that is not worth refining.
_TOLERANCE = 5e-4


def complete_qrels(
    qrels: Qrels,
    topics: Sequence[TopicState],
    runs: RunRows,
    measures: Iterable[str],
    min_grade: int = 1,
    parameters: Parameters = DEFAULT_PARAMETERS,
) -> Iterator[Qrels]:
    """Yield each judged topic's qrels, with an inferred grade for each other pooled document.

    The runs' mean scores by `measures` come close to their estimates. The arguments are those of
    `estimate_by_imputation`, and the same arguments give the same grades.
    """
    if not qrels.grades:
        return
    imputer = fit_imputer(qrels, topics, min_grade, parameters)
    parsed = list(dict.fromkeys(parse_measure(name).with_min_grade(min_grade) for name in measures))
    scores = imputer.score_draws(runs, parsed)
    means = imputer.estimate_means(runs, parsed, scores)
    errors = np.concatenate(scores, axis=2) - np.concatenate(means)
    chosen = choose_draws(errors)
    error = errors[range(len(chosen)), chosen].sum(axis=0)
    for topic, draws, index in zip(imputer.model.topics, imputer.draw(), chosen, strict=True):
        if np.abs(error).max(initial=0) > _TOLERANCE * len(chosen):
            error = imputer.refine(topic, draws, index, runs, parsed, error)
        yield imputer.build_qrels(topic, draws, index)


def choose_draws(errors: Floats) -> list[int]:
    """Choose a draw for each topic so that the sum of their errors is small, by coordinate descent.

    `errors` is topics by draws by scores.
    """
    chosen, current = [-1] * len(errors), errors.mean(axis=1)
    total = current.sum(axis=0)
    for _ in range(_MOST_SWEEPS):
        before = chosen.copy()
        for topic, candidates in enumerate(errors):
            totals = total - current[topic] + candidates
            chosen[topic] = best = int(np.einsum("ij,ij->i", totals, totals).argmin())
            total, current[topic] = totals[best], candidates[best]
        if chosen == before:
            break
    return chosen
