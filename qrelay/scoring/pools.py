"""Scoring a campaign's runs from its pools, which hold the rank of every judged document."""

from collections.abc import Iterable, Mapping

from qrelay.data.pools import Pool
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.measures import parse_measure
from qrelay.scoring.evaluation import evaluate
from qrelay.scoring.results import Results


def evaluate_pools(
    qrels: Qrels,
    pools: Mapping[str, Pool],
    runs: Mapping[str, int],
    measures: Iterable[str],
    min_grade: int = 1,
) -> Results:
    """Compute what `evaluate` gives on the whole runs, for qrels of any kind.

    `pools` is keyed by topic, and `runs` gives each run's row in the pools by its name.
    """
    measures = list(measures)
    for name in measures:
        if parse_measure(name).definition.describes_judgments:
            raise InputError(f"{name} needs the whole runs, and a pool holds only part of them.")
    judged = {topic: pool.select(qrels.grades.get(topic, {})) for topic, pool in pools.items()}
    partial_runs = (
        Run.from_ranks(name, {topic: pool.document_ranks(row) for topic, pool in judged.items()})
        for name, row in runs.items()
    )
    return evaluate(qrels, partial_runs if runs else [], measures, min_grade)
