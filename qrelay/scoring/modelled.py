"""Scoring runs by the relevance model, so that no run's score depends on the others."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from qrelay.data.machine_labels import attach_labels
from qrelay.data.qrels import ByPair, Qrels
from qrelay.data.rankings import TopicRankings, gather_rankings
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.errors import InputError
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_many
from qrelay.estimators.new_runs import JudgedPools
from qrelay.imputation.imputer import replace_grades
from qrelay.measures.inputs.matches import Floats
from qrelay.parameters import DEFAULT_PARAMETERS, Parameters
from qrelay.relevance import fit_relevance
from qrelay.scoring.notes import NO_POOL_NOTE, describe_qrels, describe_run
from qrelay.scoring.results import Results, RunEstimate, index_by_name
from qrelay.scoring.scorers import Measures
from qrelay.scoring.unpooled import describe_unpooled, measure_unpooled_shares

# By measure, each topic's weight in the mean. A measure that is not listed has equal weights.
TopicWeights = Mapping[str, Floats]


class UnrelatedRunError(InputError):
    """A run shares no topic or no document with the pools, so nothing can be estimated for it."""


class ModelScorer:
    """Estimates any run's scores from judged pools.

    The pools' own runs share one fit. Any other run is added to the pools alone, for its own fit.
    """

    def __init__(
        self,
        pools: JudgedPools,
        weights: TopicWeights | None = None,
        machine_labels: ByPair[float] | None = None,
    ) -> None:
        self.pools, self.weights, self.machine_labels = pools, weights or {}, machine_labels
        self._pooled_estimates: dict[str, Estimate] = {}

    def score(self, run: Run, measures: Measures) -> dict[str, RunEstimate]:
        if rows := self.pools.find_rows(run):
            missing = {n: m for n, m in measures.items() if n not in self._pooled_estimates}
            self._pooled_estimates |= self._estimate(self.pools, missing)
            estimates, row = self._pooled_estimates, rows[0]
        else:
            grown = widen_for_new_run(self.pools.with_run(run))
            estimates, row = self._estimate(grown, measures), -1
        topics = self.pools.topic_ids
        return {name: RunEstimate.from_column(estimates[name], row, topics) for name in measures}

    def _estimate(self, pools: JudgedPools, measures: Measures) -> dict[str, Estimate]:
        if self.machine_labels is not None:
            pools = replace(pools, topics=attach_labels(pools.topics, self.machine_labels))
        estimates: dict[str, Estimate] = {}
        for min_grade in {measure.min_grade for measure in measures.values()}:
            _require_grade(self.pools.topics, min_grade)
            names = [name for name, measure in measures.items() if measure.min_grade == min_grade]
            topics = [replace(topic, min_grade=min_grade) for topic in pools.topics]
            requests = [(str(measures[n].without_min_grade()), self.weights.get(n)) for n in names]
            found = estimate_many(fit_relevance(topics, pools.parameters), requests)
            estimates |= zip(names, found, strict=True)
        return estimates


def widen_for_new_run(pools: JudgedPools) -> JudgedPools:
    """Widen the intervals, since no judgment was chosen for a run that joined the pools later."""
    return replace(pools, parameters=pools.parameters.widen(pools.parameters.new_run_inflation))


def require_related(run: Run, pools: JudgedPools) -> None:
    try:
        run.require_shared_topic(pools.topic_ids, "the judgments")
        pools.require_shared_document(run)
    except InputError as error:
        raise UnrelatedRunError(str(error)) from None


def score_by_model(
    qrels: Qrels,
    runs: Iterable[Run],
    measures: Measures,
    pool: Iterable[Run] = (),
    machine_labels: ByPair[float] | None = None,
    progress: Callable[[], object] = lambda: None,
    parameters: Parameters = DEFAULT_PARAMETERS,
) -> Results:
    """Estimate what each run would score if its top documents, and the pool's, were all judged."""
    if any(measure.definition.averages_by_target for measure in measures.values()):
        raise InputError("--estimator model gives no wMAP. Score a campaign's release.")
    with gather_rankings(pool, list(qrels.grades)) as gathered:
        topics = [_build_topic_state(t, lists, qrels.grades[t]) for t, lists in gathered]
    factor = 1.0 if gathered.run_names else parameters.no_pool_inflation
    pools = JudgedPools(topics, parameters=parameters.widen(factor))
    scorer = ModelScorer(pools, machine_labels=machine_labels)
    results = collect_estimates(
        lambda run: scorer.score(run, measures), runs, measures, scorer.pools, progress
    )
    advice = [] if gathered.run_names else [NO_POOL_NOTE]
    return replace(results, notes=[*describe_qrels(qrels), *results.notes, *advice])


def collect_estimates(
    score: Callable[[Run], dict[str, RunEstimate]],
    runs: Iterable[Run],
    measures: Measures,
    pools: JudgedPools,
    progress: Callable[[], object],
) -> Results:
    """Score each run, and note how much of it is outside the pools.

    A run that is unrelated to the pools is reported, and is an error only if all are.
    """
    estimates, unpooled, unscored, notes = [], {}, {}, []
    for run in (run.with_topic_ids(pools.topic_ids) for run in runs):
        try:
            require_related(run, pools)
            estimates.append((run.name, score(run)))
        except UnrelatedRunError as error:
            unscored[run.name] = str(error)
            notes.append(f"{run.name}: Not scored. {error}")
            continue
        finally:
            progress()
        run_notes = describe_run(run, pools.topic_ids)
        unpooled[run.name] = measure_unpooled_shares(pools, run, measures)
        if unpooled[run.name] and not pools.find_rows(run):
            run_notes.append(describe_unpooled(unpooled[run.name]))
        notes += [f"{run.name}: {note}" for note in run_notes]
    if unscored and not estimates:
        raise InputError(next(iter(unscored.values())))
    results = Results.from_estimates(list(measures), index_by_name(estimates))
    return replace(results, unpooled_by_measure=unpooled, unscored=unscored, notes=notes)


def _require_grade(topics: Sequence[TopicState], min_grade: int) -> None:
    """Refuse a minimum grade that may not be on the judgments' scale at all."""
    if all(min_grade > topic.grades.max(initial=topic.min_grade) for topic in topics):
        raise InputError(
            f"No document is judged with grade {min_grade} or more, so the relevance model cannot "
            "estimate it. Choose a lower minimum grade."
        )


def _build_topic_state(
    topic: str, rankings: TopicRankings, grades: Mapping[str, int]
) -> TopicState:
    documents = list(dict.fromkeys([*rankings.candidates(), *sorted(grades)]))
    pool = rankings.pool(documents)
    if not len(rankings):
        # Being in the qrels shows that unknown runs retrieved a document. One row stands in for
        # them, or the model would expect as much of a document that none of them retrieved.
        pool = replace(pool, ranks=np.full((1, len(pool)), pool.depth // 2, np.uint16))
    return replace_grades(TopicState.blank(topic, pool), grades, min_grade=1)
