"""Read many runs, and give each a name of its own."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from qrelay.data.runs import SESSION_LIST, Run
from qrelay.errors import InputError
from qrelay.formats.io.files import InputFile, list_files, open_file, open_files, unpack_file
from qrelay.formats.runs.parsing import parse_run, read_tag
from qrelay.wording import name_some

T = TypeVar("T")
_PAPERWORK = re.compile(r"(readme|licen[cs]e|md5sums?|sha\d+sums?)(\.\w+)?", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=.)\.(txt|tsv|csv|json|run|trec|res)$", re.IGNORECASE)
# Each thread holds a run in memory.
_MOST_THREADS = 4


class _Label(NamedTuple):
    """A run's possible names, from the most welcome to the most distinct."""

    preferred: str
    stem: str
    file_name: str
    with_folder: str


def read_run(path: Path) -> Run:
    with open_file(path) as source:
        return _parse_labelled(source)[1]


def read_runs(paths: Iterable[Path]) -> Iterator[Run]:
    """Every run in these files, folders and archives, with one in memory at a time."""
    paths = list(map(Path, paths))
    if pipes := [path.name for path in paths if path.is_fifo()]:
        raise InputError(f"{pipes[0]}: is a pipe, and runs are read twice here. Save it to a file.")
    labels = [_label(source, read_tag(source)) for source in _runs_among(open_files(paths))]
    names = _name_apart(labels, paths)
    for name, source in zip(names, _runs_among(open_files(paths)), strict=True):
        yield replace(parse_run(source), name=name)


def map_runs(work: Callable[[Run], T], paths: Sequence[Path]) -> dict[str, T]:
    """Read and work on several files at once. Threads do, since numpy releases the lock."""

    def work_on_file(file: tuple[Path, bool]) -> list[tuple[_Label, T]]:
        parsed = (_parse_labelled(s, with_ranks=False) for s in _runs_among(unpack_file(*file)))
        return [(label, work(run)) for label, run in parsed]

    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as threads:
        done = [pair for pairs in threads.map(work_on_file, list_files(paths)) for pair in pairs]
    names = _name_apart([label for label, _ in done], paths)
    return {name: result for name, (_, result) in zip(names, done, strict=True)}


def _runs_among(sources: Iterable[InputFile]) -> Iterator[InputFile]:
    return (s for s in sources if not (s.is_member and _PAPERWORK.fullmatch(s.file_name)))


def _parse_labelled(source: InputFile, *, with_ranks: bool = True) -> tuple[_Label, Run]:
    run = parse_run(source, with_ranks=with_ranks)
    label = _label(source, run.name)
    return label, replace(run, name=label.preferred)


def _label(source: InputFile, tag: str) -> _Label:
    stem = _EXTENSION.sub("", source.file_name)
    # A session's three lists may share one tag, and then only their files tell them apart.
    if SESSION_LIST.fullmatch(stem) and not SESSION_LIST.fullmatch(tag):
        tag = ""
    return _Label(tag or stem, stem, source.path.name, f"{source.path.parent.name}/{stem}")


def _name_apart(labels: list[_Label], paths: Sequence[Path]) -> list[str]:
    if not labels:
        raise InputError(f"There are no runs in {name_some([Path(p).name for p in paths])}.")
    names = [label.preferred for label in labels]
    for level in range(1, len(_Label._fields)):
        counts = Counter(names)
        names = [
            label[level] if counts[name] > 1 else name
            for name, label in zip(names, labels, strict=True)
        ]
    counts = Counter(names)
    return [
        f"{label.stem}#{number}" if counts[name] > 1 else name
        for number, (name, label) in enumerate(zip(names, labels, strict=True), 1)
    ]
