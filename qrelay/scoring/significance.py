"""Paired tests between runs, corrected for the number of comparisons."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from qrelay.errors import InputError
from qrelay.measures.inputs.matches import Floats
from qrelay.scoring.results import Results
from qrelay.wording import name_some

_RESAMPLES = 10_000
_ROUNDING = 1e-12


class Comparison(NamedTuple):
    """The result of a paired test between two runs on one measure."""

    measure: str
    run: str
    other: str
    # The run's mean less the other's.
    difference: float
    p_value: float
    corrected_p_value: float


def paired_t_test(differences: Floats) -> Floats:
    """Compute two-sided p-values from score differences, given as topics by pairs of runs."""
    from scipy.special import stdtr

    count = len(differences)
    if count < 2:
        return np.ones(differences.shape[1])
    error = np.maximum(differences.std(axis=0, ddof=1) / np.sqrt(count), _ROUNDING)
    return 2 * stdtr(count - 1, -abs(differences.mean(axis=0)) / error)


def randomisation_test(differences: Floats) -> Floats:
    """Compute p-values by Fisher's randomisation test. The seed is fixed, for reproducibility."""
    rng = np.random.default_rng(0)
    observed = abs(differences.sum(axis=0)) - _ROUNDING
    as_extreme = np.ones(differences.shape[1])
    for _ in range(_RESAMPLES // 200):
        signs = rng.integers(2, size=(200, len(differences))) * 2.0 - 1
        as_extreme += (abs(signs @ differences) >= observed).sum(axis=0)
    return as_extreme / (_RESAMPLES + 1)


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)]


TESTS: dict[str, Callable[[Floats], Floats]] = {
    "t": paired_t_test,
    "randomisation": randomisation_test,
}
CORRECTIONS: dict[str, Callable[[Floats], Floats]] = {
    "holm": holm,
    "bonferroni": lambda p_values: np.minimum(p_values * len(p_values), 1),
    "none": lambda p_values: p_values,
}


def compare(
    results: Results, test: str = "t", correction: str = "holm", baseline: str | None = None
) -> list[Comparison]:
    """Test every pair of runs, or each against a baseline. Corrections apply within a measure."""
    if test not in TESTS or correction not in CORRECTIONS:
        raise InputError(f"Tests: {', '.join(TESTS)}. Corrections: {', '.join(CORRECTIONS)}.")
    if len(results.by_topic) < 2:
        raise InputError("A paired test needs at least two runs.")
    if baseline is not None and baseline not in results.by_topic:
        raise InputError(f"There is no run {baseline}. The runs are {name_some(results.by_topic)}.")
    if not (means := [m for m in results.measures if m not in results.aggregates]):
        raise InputError("A paired test compares arithmetic means. Ask for a measure such as AP.")
    comparisons = []
    for measure in means:
        scores = _shared_scores(results, measure)
        if baseline is None:
            pairs = list(combinations(scores, 2))
        else:
            pairs = [(run, baseline) for run in scores if run != baseline and baseline in scores]
        if not pairs:
            continue
        differences = np.column_stack([scores[run] - scores[other] for run, other in pairs])
        p_values = TESTS[test](differences)
        figures = np.column_stack(
            [differences.mean(axis=0), p_values, CORRECTIONS[correction](p_values)]
        )
        rows = zip(pairs, figures.tolist(), strict=True)
        comparisons += [Comparison(measure, *pair, *row) for pair, row in rows]
    return comparisons


def _shared_scores(results: Results, measure: str) -> dict[str, Floats]:
    """Collect scores on the topics that every run has, scaled by the topics' weights."""
    columns = {run: by[measure] for run, by in results.by_topic.items() if measure in by}
    topics = [t for t in results.topics if all(t in column for column in columns.values())]
    if len(topics) < 2:
        raise InputError("A paired test needs at least two topics that every run is scored on.")
    scale = np.array(results.weights(measure, topics)) * len(topics)
    return {run: scale * [column[topic] for topic in topics] for run, column in columns.items()}
