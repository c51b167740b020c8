"""`evaluate`, the single entry point from judgments and runs to scores."""

from collections.abc import Callable, Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.formats.io.mapping import FieldMapping
from qrelay.measures import Measure
from qrelay.releases.location import ReleaseLocation, find_release
from qrelay.scoring.direct import score_directly
from qrelay.scoring.measure_names import name_measures, parse_measures
from qrelay.scoring.results import Results
from qrelay.scoring.scorers import SCORING_RULES, Measures, choose_default_measures
from qrelay.sources.datasets import is_path
from qrelay.sources.qrels import read_machine_labels, read_qrels
from qrelay.sources.runs import read_runs


def evaluate(
    qrels: Any,
    runs: Any,
    measures: str | Iterable[str | Measure] = (),
    min_grade: int | None = None,
    *,
    judged_only: bool = False,
    depth: int | None = None,
    subtopic_rule: str | None = None,
    skip_omitted: bool = False,
    estimator: str | None = None,
    pool: Any = (),
    machine_labels: Any = None,
    qrels_fields: FieldMapping | None = None,
    run_fields: FieldMapping | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Results:
    """Score runs by the estimator that fits the kind of judgments, which may be a release.

    `qrels` and `runs` are whatever `read_qrels` and `read_runs` take: paths, data frames, records,
    dictionaries or `irds:NAME`. `qrels_fields` and `run_fields` say which column has which role.
    `min_grade` is 1 unless it is given, but probabilities and releases keep their campaign's.
    `depth` cuts each ranking, and `judged_only` then removes its unjudged documents.
    A judged topic that a run omits scores 0, unless `skip_omitted` leaves it out of the mean.
    `estimator="model"` predicts the relevance of unjudged documents. It learns from the run that
    it scores, from the runs in `pool` and from any `machine_labels`.
    `progress` is called after each run.
    """
    if estimator not in (None, "model"):
        raise InputError(f"There is no estimator {estimator!r} to choose, only 'model'.")
    for what, number in (("minimum relevant grade", min_grade), ("depth", depth)):
        if number is not None and not (isinstance(number, Integral) and number >= 1):
            raise InputError(f"The {what} must be 1 or more, and a whole number.")
    asked = name_measures(measures)
    truncated = (run.truncate(depth) for run in read_runs(runs, run_fields))
    # A data frame has no truth value.
    has_pool = bool(pool) if isinstance(pool, tuple | list | dict | None) else True
    if is_path(qrels) and (location := find_release(Path(qrels))):
        _refuse_options(
            "A release fixes how its runs are scored",
            judged_only=judged_only,
            subtopic_rule=subtopic_rule,
            skip_omitted=skip_omitted,
            pool=has_pool,
            machine_labels=machine_labels is not None,
            qrels_fields=qrels_fields,
        )
        return _evaluate_release(location, truncated, asked, min_grade, bool(estimator), progress)

    qrels = read_qrels(qrels, qrels_fields)
    min_grade = min_grade or qrels.min_grade
    if min_grade == 1 and qrels.kind != QrelsKind.PROBABILITIES:
        # It is the default there, with which RBP keeps its graded gains.
        min_grade = None
    defaults = choose_default_measures(Qrels({}) if estimator else qrels)
    parsed = parse_measures(asked or defaults, min_grade, judged_only)
    if estimator:
        _refuse_options("The model estimates the unjudged documents", judged_only=judged_only)
        _refuse_qrels_only(parsed, "by the relevance model")
        _refuse_options("The model scores every run on every topic", skip_omitted=skip_omitted)
        qrels = qrels.without_inferred().ad_hoc(subtopic_rule)
        pooled = read_runs(pool, run_fields) if has_pool else ()
        return _evaluate_by_model(qrels, truncated, parsed, pooled, machine_labels, progress)
    if machine_labels is not None:
        raise InputError("Machine labels are never judgments. Use them with --estimator model.")
    if has_pool:
        raise InputError("Only the relevance model uses a pool. Add --estimator model.")
    if SCORING_RULES[qrels.kind].estimator != "judged":
        _refuse_options(
            f"These {qrels.kind} give estimates for whole runs", judged_only=judged_only
        )
        _refuse_qrels_only(parsed, f"from {qrels.kind}")
    return score_directly(
        qrels, runs, parsed, subtopic_rule, skip_omitted, depth, run_fields, progress
    )


def _refuse_qrels_only(measures: Measures, source: str) -> None:
    for name, measure in measures.items():
        if measure.is_qrels_only:
            raise InputError(f"{name} cannot be estimated {source}. It is computed from qrels.")


def _refuse_options(reason: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise InputError(f"{reason}. Drop --{name.replace('_', '-')}.")


def _evaluate_release(
    location: ReleaseLocation,
    runs: Iterable[Run],
    asked: list[str],
    min_grade: int | None,
    only_model: bool,
    progress: Callable[[], object],
) -> Results:
    # Imported late, here and below: scipy takes longer to import than plain qrels take to score.
    from qrelay.releases.reader import read_release
    from qrelay.scoring.released import score_by_release

    release = read_release(location)
    measures = {
        name: measure.with_min_grade(min_grade or release.min_grade)
        for name, measure in parse_measures(asked or release.measures, None, False).items()
    }
    _refuse_qrels_only(measures, "from a release")
    return score_by_release(release, runs, measures, only_model, progress)


def _evaluate_by_model(
    qrels: Qrels,
    runs: Iterable[Run],
    measures: Measures,
    pool: Iterable[Run],
    labels: Any,
    progress: Callable[[], object],
) -> Results:
    from qrelay.scoring.modelled import score_by_model

    if qrels.kind == QrelsKind.SESSION:
        raise InputError("The relevance model takes one grade per document, not a session's two.")
    if labels is not None:
        labels = read_machine_labels(labels)
    return score_by_model(qrels, runs, measures, pool, labels, progress)
