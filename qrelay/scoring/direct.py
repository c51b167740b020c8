"""Scoring runs directly from judgments of any kind, with no model to fit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.estimators.nist import PrelsIndex
from qrelay.formats.io.mapping import FieldMapping
from qrelay.measures.counts import MEASURES as COUNTS
from qrelay.scoring.notes import (
    describe_inferred,
    describe_qrels,
    describe_run,
    explain_scores_above_one,
    measure_unjudged_share,
    warn_of_unjudged,
)
from qrelay.scoring.results import Results, RunScores, index_by_name
from qrelay.scoring.scorers import SCORING_RULES, Measures, Scorer, make_scorer
from qrelay.scoring.sessions import make_session_scorer
from qrelay.scoring.targets import GUESS_NOTE, find_targets
from qrelay.sources.runs import apply_to_runs, read_runs


class _ScoredRun(NamedTuple):
    """One run's scores, and what the notes must say about it."""

    scores: RunScores
    notes: list[str]
    variance: float | None
    unjudged_share: float


def score_directly(
    qrels: Qrels,
    runs: object,
    measures: Measures,
    subtopic_rule: str | None,
    skip_omitted: bool,
    depth: int | None,
    fields: FieldMapping | None,
    progress: Callable[[], object],
) -> Results:
    if qrels.kind == QrelsKind.SESSION:
        topics = qrels.with_inferred().grades
        runs = lists = [
            run.with_topic_ids(topics).truncate(depth) for run in read_runs(runs, fields)
        ]
        scorer = _make_completed_scorer(qrels, measures, partial(make_session_scorer, runs=lists))
    else:
        make = partial(make_scorer, subtopic_rule=subtopic_rule)
        scorer = _make_completed_scorer(qrels, measures, make)
    is_biased = _counts_unjudged_as_nonrelevant(qrels, measures)
    inferred_notes = list(describe_inferred(qrels, measures.values()))
    qrels = qrels.with_inferred()
    has_variance = qrels.kind == QrelsKind.PRELS and "AP" in measures
    prels = PrelsIndex(qrels, measures["AP"].min_grade) if has_variance else None

    rated = [name for name, measure in measures.items() if measure.definition not in COUNTS]

    def score(run: Run) -> _ScoredRun:
        run = run.with_topic_ids(qrels.grades).truncate(depth)
        notes = describe_run(run, qrels.grades, skip_omitted)
        scores, answered = scorer(run), set(run.topics)
        if skip_omitted:
            scores = {m: {t: by[t] for t in by if t in answered} for m, by in scores.items()}
        if rated and not any(any(scores[name].values()) for name in rated if name in scores):
            notes.append("Every score is 0. Do its document ids agree with the judgments?")
        unjudged_share = measure_unjudged_share(run, qrels) if is_biased else 0
        progress()
        return _ScoredRun(scores, notes, _statmap_variance(prels, run, scores), unjudged_share)

    results = _collect(qrels, measures, index_by_name(apply_to_runs(score, runs, fields)))
    notes = [*inferred_notes, *results.notes, *explain_scores_above_one(results)]
    return replace(results, notes=notes)


def _make_completed_scorer(qrels: Qrels, measures: Measures, make: Callable[..., Scorer]) -> Scorer:
    """Make a scorer that uses inferred grades, except to say how much of a run is judged."""
    score = make(qrels.with_inferred(), measures=measures)
    shares = {name: m for name, m in measures.items() if m.definition.describes_judgments}
    if not qrels.inferred or not shares:
        return score
    describe = make(qrels, measures=shares)
    return lambda run: score(run) | describe(run)


def _counts_unjudged_as_nonrelevant(qrels: Qrels, measures: Measures) -> bool:
    """Say whether these are plain qrels, and some measure has no rule for unjudged documents."""
    definitions = (measure.definition for measure in measures.values() if not measure.judged_only)
    has_no_rule = any(not (d.needs_nonrelevant or d.diversity) for d in definitions)
    return qrels.kind == QrelsKind.PLAIN and not qrels.inferred and has_no_rule


def _statmap_variance(prels: PrelsIndex | None, run: Run, scores: RunScores) -> float | None:
    if prels is None or not scores["AP"]:
        return None
    return sum(prels.variance_of_ap(run).values()) / len(scores["AP"]) ** 2


def _collect(qrels: Qrels, measures: Measures, runs: dict[str, _ScoredRun]) -> Results:
    # A share of 1 means that the ids disagree, which has its own note.
    shares = [run.unjudged_share for run in runs.values() if run.unjudged_share < 1]
    targets = {
        name: find_targets(qrels) for name, m in measures.items() if m.definition.averages_by_target
    }
    return Results(
        SCORING_RULES[qrels.kind].estimator,
        list(measures),
        {
            name: {m: run.scores[m] for m in measures if m in run.scores}
            for name, run in runs.items()
        },
        targets=targets,
        aggregates={
            n: m.definition.aggregate for n, m in measures.items() if m.definition.aggregate
        },
        variances={name: run.variance for name, run in runs.items() if run.variance is not None},
        notes=[
            *describe_qrels(qrels),
            *(f"{name}: {note}" for name, run in runs.items() for note in run.notes),
            *([GUESS_NOTE] if targets and not qrels.targets else []),
            *warn_of_unjudged(qrels, shares),
        ],
    )
