"""The forms in which `evaluate` takes judgments, runs and measures."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from qrelay.data.qrels import ByPair, Qrels
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.formats import read_qrels, read_runs
from qrelay.formats.runs.reader import map_runs
from qrelay.measures import Measure
from qrelay.measures.registry import parse_any_measure
from qrelay.measures.trec_eval import expand_name
from qrelay.scoring.scorers import Measures

T = TypeVar("T")
File = str | PathLike[str]
Judgments = File | Qrels | Mapping[str, Mapping[str, int]]
Scores = Mapping[str, Mapping[str, float]]
Runs = File | Run | Iterable[File | Run] | Mapping[str, Scores]


def load_qrels(qrels: Judgments) -> Qrels:
    if isinstance(qrels, Qrels):
        return qrels
    return Qrels(_stringify_ids(qrels)) if isinstance(qrels, Mapping) else read_qrels(Path(qrels))


def name_measures(asked: object) -> list[str]:
    """List the names of one measure or of several: strings, `Measure`s or those of ir_measures."""
    is_one = (
        isinstance(asked, str | Measure) or not isinstance(asked, Iterable) or _is_foreign(asked)
    )
    listed: Any = [asked] if is_one else asked
    return [name for measure in listed for name in expand_name(_spell(measure))]


def _is_foreign(measure: object) -> bool:
    return hasattr(measure, "SUPPORTED_PARAMS")


def _spell(measure: Any) -> str:
    # ir_measures does not print its default p, which differs from ours.
    if _is_foreign(measure) and measure.NAME == "RBP":
        own = parse_any_measure(str(measure))
        return str(own._replace(p=measure["p"]))
    return str(measure)


def parse_measures(names: Iterable[str], min_grade: int | None, judged_only: bool) -> Measures:
    """Parse the measures, and apply the options to those that do not set them."""
    measures = {}
    for name in names:
        measure = parse_any_measure(name)
        if judged_only and not measure.definition.describes_judgments:
            measure = measure._replace(judged_only=True)
        measures[name] = measure._replace(rel=measure.rel or min_grade)
    return measures


def iterate_runs(runs: Runs) -> Iterator[Run]:
    """Yield the runs, reading one file at a time."""
    paths = []
    for item in _list_items(runs):
        if isinstance(item, Run):
            yield item
        else:
            paths.append(Path(item))
    if paths:
        yield from read_runs(paths)


def apply_to_runs(work: Callable[[Run], T], runs: Runs) -> list[tuple[str, T]]:
    """Apply `work` to every run, reading files in parallel."""
    done, paths = [], []
    for item in _list_items(runs):
        if isinstance(item, Run):
            done.append((item.name, work(item)))
        else:
            paths.append(Path(item))
    return [*done, *map_runs(work, paths).items()] if paths else done


def _list_items(runs: Runs) -> Iterable[File | Run]:
    if isinstance(runs, Mapping):
        if not all(isinstance(by, Mapping) for run in runs.values() for by in run.values()):
            raise InputError("Name each run: {name: {topic: {document: score}}}.")
        return (Run.from_scores(name, _stringify_ids(scores)) for name, scores in runs.items())
    return [runs] if isinstance(runs, str | PathLike | Run) else runs


def _stringify_ids(table: Mapping[str, Mapping[str, T]]) -> ByPair[T]:
    return {
        str(topic).strip(): {str(document): value for document, value in by.items()}
        for topic, by in table.items()
    }
