"""Read runs from paths, data frames, records, dictionaries or `irds:NAME`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from qrelay import formats
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.runs.parsing import parse_run_table
from qrelay.formats.runs.reader import map_runs
from qrelay.formats.tables.schemas import RUN_SCHEMA
from qrelay.sources.datasets import is_dataset, is_path, read_dataset
from qrelay.sources.dictionaries import check_fields, check_numbers
from qrelay.sources.frames import is_record, list_sources
from qrelay.sources.tables import open_frame

T = TypeVar("T")
_UNNAMED = "run"


def read_run(source: Any, fields: FieldMapping | None = None, *, name: str = "") -> Run:
    """Read one run. Unless `name` is given, it is named by its tag, its file or as "run"."""
    check_fields(fields)
    run = _read_run(source, fields, name or _UNNAMED)
    return replace(run, name=name) if name else run


def read_runs(sources: Any, fields: FieldMapping | None = None) -> Iterator[Run]:
    """Yield the runs of a source, of several, or of a dictionary of them by name, one at a time."""
    paths = []
    for item in _list_runs_and_paths(sources, fields):
        if isinstance(item, Run):
            yield item
        else:
            paths.append(item)
    if paths:
        yield from formats.read_runs(paths, fields)


def apply_to_runs(
    work: Callable[[Run], T], sources: Any, fields: FieldMapping | None = None
) -> list[tuple[str, T]]:
    """Apply `work` to every run that `read_runs` would give, reading files in parallel."""
    done, paths = [], []
    for item in _list_runs_and_paths(sources, fields):
        if isinstance(item, Run):
            done.append((item.name, work(item)))
        else:
            paths.append(item)
    return [*done, *map_runs(work, paths, fields).items()] if paths else done


def _read_run(source: Any, fields: FieldMapping | None, default_name: str) -> Run:
    if isinstance(source, Run):
        return source
    if is_path(source):
        return formats.read_run(Path(source), fields)
    if isinstance(source, Mapping):
        return Run.from_scores(default_name, check_numbers(source, default_name, "score"))
    if is_dataset(source):
        default_name, source = source, read_dataset(source, "scoreddocs")
    run = parse_run_table(open_frame(source, default_name, RUN_SCHEMA, fields))
    return replace(run, name=run.name or default_name)


def _list_runs_and_paths(sources: Any, fields: FieldMapping | None) -> Iterator[Run | Path]:
    check_fields(fields)
    if isinstance(sources, Mapping) and not _is_one_run(sources):
        yield from (read_run(run, fields, name=str(name)) for name, run in sources.items())
        return
    number = 0
    for number, source in enumerate(list_sources(sources), 1):
        name = f"{_UNNAMED}{number}" if number > 1 else _UNNAMED
        yield Path(source) if is_path(source) else _read_run(source, fields, name)
    if not number and isinstance(sources, Iterator):
        raise InputError("There are no runs. An iterator can be read only once.")


def _is_one_run(table: Mapping[Any, Any]) -> bool:
    """Tell `{topic: {document: score}}` from a dictionary of runs by name."""
    return any(isinstance(value, Mapping) and is_record(value) for value in table.values())
