"""`evaluate`, the single entry point from judgments and runs to scores."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeVar

from qrelay.data.qrels import ByPair, Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.data.topics import canonical_topic
from qrelay.errors import InputError
from qrelay.estimators.nist import PrelsIndex
from qrelay.formats import read_machine_labels, read_qrels, read_runs
from qrelay.formats.runs.reader import map_runs
from qrelay.measures import Measure, parse_measure
from qrelay.scoring.results import Results, RunScores
from qrelay.scoring.scorers import (
    SCORING_RULES,
    Measures,
    Scorer,
    choose_default_measures,
    make_scorer,
)
from qrelay.scoring.sessions import make_session_scorer
from qrelay.scoring.targets import GUESS_NOTE, find_targets
from qrelay.wording import count_of, name_some

T = TypeVar("T")
File = str | PathLike[str]
Scores = Mapping[str, Mapping[str, float]]
Runs = File | Run | Iterable[File | Run] | Mapping[str, Scores]


class _ScoredRun(NamedTuple):
    """One run's scores, and what the notes must say about it."""

    scores: RunScores
    omitted: list[str]
    notes: tuple[str, ...]
    variance: float | None


def evaluate(
    qrels: File | Qrels | Mapping[str, Mapping[str, int]],
    runs: Runs,
    measures: str | Iterable[str | Measure] = (),
    min_grade: int | None = None,
    *,
    subtopic_rule: str | None = None,
    skip_omitted: bool = False,
    estimator: str | None = None,
    machine_labels: File | ByPair[float] | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Results:
    """Score runs by the estimator that fits the kind of judgments.

    `runs` are files, folders, archives or `Run`s, or `{name: {topic: {document: score}}}`.
    `min_grade` is 1 unless it is given, but probabilities keep their campaign's.
    A judged topic that a run omits scores 0, unless `skip_omitted` leaves it out of the mean.
    `estimator="model"` predicts the relevance of unjudged documents, with any `machine_labels`.
    `progress` is called after each run.
    """
    qrels = _as_qrels(qrels)
    if estimator not in (None, "model"):
        raise InputError(f"There is no estimator {estimator!r} to choose, only 'model'.")
    if machine_labels is not None and not estimator:
        raise InputError("Machine labels are never judgments. Use them with --estimator model.")
    if estimator and skip_omitted:
        raise InputError("The model scores every run on every topic. Drop --skip-omitted.")
    defaults = choose_default_measures(Qrels({}) if estimator else qrels)
    asked = [measures] if isinstance(measures, str) else list(measures)
    min_grade = qrels.min_grade if min_grade is None else min_grade
    if min_grade == 1 and qrels.kind != QrelsKind.PROBABILITIES:
        # It is the default there, with which RBP keeps its graded gains.
        min_grade = None
    parsed = _parse_measures(asked or defaults, min_grade)
    if estimator:
        judged = qrels.without_inferred().ad_hoc(subtopic_rule)
        return _evaluate_by_model(judged, runs, parsed, machine_labels)
    if qrels.kind == QrelsKind.SESSION:
        runs = lists = list(_each_run(runs))
        scorer = _make_completed_scorer(qrels, parsed, partial(make_session_scorer, runs=lists))
    else:
        make = partial(make_scorer, subtopic_rule=subtopic_rule)
        scorer = _make_completed_scorer(qrels, parsed, make)
    qrels = qrels.with_inferred()

    has_variance = qrels.kind == QrelsKind.PRELS and "AP" in parsed
    prels = PrelsIndex(qrels, parsed["AP"].min_grade) if has_variance else None

    def score(run: Run) -> _ScoredRun:
        run.require_shared_topic(qrels.grades, "the judgments")
        scores, answered = scorer(run), set(run.topics)
        if skip_omitted:
            scores = {m: {t: by[t] for t in by if t in answered} for m, by in scores.items()}
        progress()
        omitted = [topic for topic in qrels.grades if topic not in answered]
        return _ScoredRun(scores, omitted, run.notes, _statmap_variance(prels, run, scores))

    return _collect(qrels, parsed, _for_each_run(score, runs), skip_omitted)


def _make_completed_scorer(qrels: Qrels, measures: Measures, make: Callable[..., Scorer]) -> Scorer:
    """Make a scorer that uses inferred grades, except to say how much of a run is judged."""
    score = make(qrels.with_inferred(), measures=measures)
    shares = {name: m for name, m in measures.items() if m.definition.describes_judgments}
    if not qrels.inferred or not shares:
        return score
    describe = make(qrels, measures=shares)
    return lambda run: score(run) | describe(run)


def _as_qrels(qrels: File | Qrels | Mapping[str, Mapping[str, int]]) -> Qrels:
    if isinstance(qrels, Qrels):
        return qrels
    return Qrels(_canonical(qrels)) if isinstance(qrels, Mapping) else read_qrels(Path(qrels))


def _canonical(table: Mapping[str, Mapping[str, T]]) -> ByPair[T]:
    return {
        canonical_topic(str(topic)): {str(document): value for document, value in by.items()}
        for topic, by in table.items()
    }


def _parse_measures(asked: Iterable[str | Measure], min_grade: int | None) -> Measures:
    if min_grade is not None and min_grade < 1:
        raise InputError("The minimum relevant grade must be 1 or more.")
    parsed = {str(measure): parse_measure(str(measure)) for measure in asked}
    return {name: m._replace(rel=m.rel or min_grade) for name, m in parsed.items()}


def _listed(runs: Runs) -> Iterable[File | Run]:
    if isinstance(runs, Mapping):
        if not all(isinstance(by, Mapping) for run in runs.values() for by in run.values()):
            raise InputError("Name each run: {name: {topic: {document: score}}}.")
        return (Run.from_scores(name, _canonical(scores)) for name, scores in runs.items())
    return [runs] if isinstance(runs, str | PathLike | Run) else runs


def _each_run(runs: Runs) -> Iterator[Run]:
    paths = []
    for item in _listed(runs):
        if isinstance(item, Run):
            yield item
        else:
            paths.append(Path(item))
    if paths:
        yield from read_runs(paths)


def _for_each_run(work: Callable[[Run], T], runs: Runs) -> list[tuple[str, T]]:
    """Apply `work` to every run, reading files in parallel."""
    done, paths = [], []
    for item in _listed(runs):
        if isinstance(item, Run):
            done.append((item.name, work(item)))
        else:
            paths.append(Path(item))
    return [*done, *map_runs(work, paths).items()] if paths else done


def _statmap_variance(prels: PrelsIndex | None, run: Run, scores: RunScores) -> float | None:
    if prels is None or not scores["AP"]:
        return None
    return sum(prels.variance_of_ap(run).values()) / len(scores["AP"]) ** 2


def _collect(
    qrels: Qrels, measures: Measures, runs: list[tuple[str, _ScoredRun]], skip_omitted: bool
) -> Results:
    if len(dict(runs)) < len(runs):
        raise InputError("Two runs have the same name. Give each its own.")
    notes = [f"Judgments: {note}" for note in qrels.notes]
    for name, run in runs:
        notes += [f"{name}: {note}" for note in run.notes]
        if not any(score for by in run.scores.values() for score in by.values()):
            notes.append(f"{name}: Every score is 0. Do its document ids agree with the judgments?")
        if run.omitted:
            fate = "left out" if skip_omitted else "scored 0"
            topics = f"{count_of(len(run.omitted), 'judged topic')} ({name_some(run.omitted)})"
            notes.append(f"{name}: Missing, and {fate}: {topics}.")
    targets = {
        n: find_targets(qrels) for n, m in measures.items() if m.definition.averages_by_target
    }
    if targets and not qrels.targets:
        notes.append(GUESS_NOTE)
    return Results(
        SCORING_RULES[qrels.kind].estimator,
        list(measures),
        {name: {m: run.scores[m] for m in measures if m in run.scores} for name, run in runs},
        targets=targets,
        variances={name: run.variance for name, run in runs if run.variance is not None},
        notes=notes,
    )


def _evaluate_by_model(
    qrels: Qrels, runs: Runs, measures: Measures, labels: File | ByPair[float] | None
) -> Results:
    from qrelay.scoring.modelled import score_by_model

    if qrels.kind == QrelsKind.SESSION:
        raise InputError("The relevance model takes one grade per document, not a session's two.")
    if isinstance(labels, str | PathLike):
        labels = read_machine_labels(Path(labels))
    return score_by_model(qrels, _each_run(runs), measures, labels)
