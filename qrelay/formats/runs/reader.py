"""Read runs from files, folders and archives, and give each a unique name."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

from qrelay.data.runs import SESSION_LIST, Run
from qrelay.errors import InputError
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.mapping import FieldMapping, get_sheet
from qrelay.formats.io.opening import list_files, open_file, open_files, unpack_file
from qrelay.formats.runs.parsing import open_run_table, parse_run_table, read_tag
from qrelay.formats.tables.schemas import RUN_SCHEMA
from qrelay.wording import name_some

T = TypeVar("T")
_DOCUMENTATION = re.compile(r"(readme|licen[cs]e|md5sums?|sha\d+sums?)(\.\w+)?", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=.)\.(txt|tsv|csv|jsonl?|parquet|xlsx|run|trec|res)$", re.IGNORECASE)
# Each thread holds a run in memory.
_MAX_THREADS = 4


class _CandidateNames(NamedTuple):
    """The candidate names of a run, from the most preferred to the most specific."""

    preferred: str
    stem: str
    file_name: str
    with_folder: str


def read_run(path: Path, fields: FieldMapping | None = None) -> Run:
    """Read the one run in a file. `fields` says which column has which role."""
    with open_file(path, get_sheet(fields), RUN_SCHEMA.option) as file:
        return _parse_with_names(file, fields)[1]


def read_runs(paths: Iterable[Path], fields: FieldMapping | None = None) -> Iterator[Run]:
    """Yield every run in these files, folders and archives, with one in memory at a time."""
    return map(itemgetter(1), read_runs_by_path(paths, fields))


def read_runs_by_path(
    paths: Iterable[Path], fields: FieldMapping | None = None
) -> Iterator[tuple[Path, Run]]:
    """Yield every run with the one of `paths` that it came from."""
    paths = list(map(Path, paths))
    if pipes := [path.name for path in paths if path.is_fifo()]:
        raise InputError(f"{pipes[0]}: is a pipe, and runs are read twice here. Save it to a file.")

    def open_all() -> Iterator[tuple[Path, InputFile]]:
        for path in paths:
            files = open_files([path], sheet=get_sheet(fields))
            yield from ((path, file) for file in skip_documentation(files))

    all_candidates = [_list_names(file, read_tag(file, fields)) for _, file in open_all()]
    names = _choose_unique_names(all_candidates, paths)
    for name, (path, file) in zip(names, open_all(), strict=True):
        yield path, replace(parse_run_table(open_run_table(file, fields)), name=name)


def map_runs(
    function: Callable[[Run], T], paths: Sequence[Path], fields: FieldMapping | None = None
) -> dict[str, T]:
    """Apply a function to every run, and return the results by run name.

    Files are read in parallel threads, since numpy releases the GIL.
    """

    def process_file(entry: tuple[Path, bool]) -> list[tuple[_CandidateNames, T]]:
        parsed = (
            _parse_with_names(file, fields, with_ranks=False)
            for file in skip_documentation(unpack_file(*entry, sheet=get_sheet(fields)))
        )
        return [(candidates, function(run)) for candidates, run in parsed]

    entries = list(list_files(paths))
    if len(entries) == 1:
        done = process_file(entries[0])
    else:
        # Imported late, since it would add 3% to the time that a small run takes.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as threads:
            done = [pair for pairs in threads.map(process_file, entries) for pair in pairs]
    names = _choose_unique_names([candidates for candidates, _ in done], paths)
    return {name: result for name, (_, result) in zip(names, done, strict=True)}


def skip_documentation(files: Iterable[InputFile]) -> Iterator[InputFile]:
    return (
        file for file in files if not (file.is_member and _DOCUMENTATION.fullmatch(file.file_name))
    )


def _parse_with_names(
    file: InputFile, fields: FieldMapping | None, *, with_ranks: bool = True
) -> tuple[_CandidateNames, Run]:
    run = parse_run_table(open_run_table(file, fields), with_ranks=with_ranks)
    candidates = _list_names(file, run.name)
    return candidates, replace(run, name=candidates.preferred)


def _list_names(file: InputFile, tag: str) -> _CandidateNames:
    stem = _EXTENSION.sub("", file.file_name)
    # A session's three lists may share one tag, and then only their files tell them apart.
    if SESSION_LIST.fullmatch(stem) and not SESSION_LIST.fullmatch(tag):
        tag = ""
    return _CandidateNames(tag or stem, stem, file.path.name, f"{file.path.parent.name}/{stem}")


def _choose_unique_names(all_candidates: list[_CandidateNames], paths: Sequence[Path]) -> list[str]:
    """Give each run its most preferred name that no other run has."""
    if not all_candidates:
        raise InputError(f"There are no runs in {name_some([Path(p).name for p in paths])}.")
    names = [candidates.preferred for candidates in all_candidates]
    for level in range(1, len(_CandidateNames._fields)):
        counts = Counter(names)
        names = [
            candidates[level] if counts[name] > 1 else name
            for name, candidates in zip(names, all_candidates, strict=True)
        ]
    counts = Counter(names)
    return [
        f"{candidates.stem}#{number}" if counts[name] > 1 else name
        for number, (name, candidates) in enumerate(zip(names, all_candidates, strict=True), 1)
    ]
