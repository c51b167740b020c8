"""The demo's files: topics, documents, real rankers' runs and a simulated assessor's grades."""

import fnmatch
import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from qrelay.baselines.rankers import BM25, Dirichlet, JelinekMercer, Ranker, TfIdf
from qrelay.baselines.runs import Baseline
from qrelay.data.documents import Document
from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.data.topics import Topic
from qrelay.formats.writers import qrels_lines, run_lines
from qrelay_site.demo.corpus import read_docstrings


class DemoTrack(NamedTuple):
    topics: Path
    runs: list[Path]
    documents: Path
    # Qrels, from 0 to 3, for every document of every run.
    grades: Path


class System(NamedTuple):
    name: str
    ranker: Ranker
    reads: Callable[[Document], str] = attrgetter("shown_text")
    asks: Callable[[Topic], str] = attrgetter("query")
    language: str | None = "english"


SYSTEMS = (
    System("bm25", BM25()),
    System("bm25-with-description", BM25(), asks=lambda t: f"{t.query} {t.description}"),
    System("bm25-unstemmed", BM25(), language=None),
    System("bm25-favours-long", BM25(k1=3, b=0)),
    System("bm25-titles-only", BM25(), reads=attrgetter("title")),
    System("bm25-last-word", BM25(), asks=lambda topic: topic.query.split()[-1]),
    System("dirichlet", Dirichlet(mu=200)),
    System("jelinek-mercer", JelinekMercer()),
    System("tf-idf", TfIdf()),
    System("tf-idf-description-only", TfIdf(), asks=attrgetter("description")),
)


def write_demo_track(folder: Path) -> DemoTrack:
    written = tomllib.loads(files(__package__).joinpath("topics.toml").read_text("utf-8"))
    entries = {str(number): entry for number, entry in enumerate(written["topics"], 1)}
    topics = [_topic(number, entry) for number, entry in entries.items()]
    documents = read_docstrings()
    runs = list(_make_runs(topics, documents))
    grades = {
        topic: _simulate_assessor(entry["grades"], _retrieved(runs, topic))
        for topic, entry in entries.items()
    }
    return DemoTrack(
        _write(folder / "topics.jsonl", map(_topic_line, topics)),
        [_write(folder / "runs" / f"{run.name}.txt", run_lines(run)) for run in runs],
        _write(folder / "documents.jsonl", map(_document_line, documents)),
        _write(folder / "simulated-grades.txt", qrels_lines(Qrels(grades))),
    )


def _topic(number: str, entry: dict[str, Any]) -> Topic:
    categories = {"area": entry["area"]}
    return Topic(number, entry["query"], entry["description"], entry["narrative"], categories)


def _make_runs(topics: list[Topic], documents: list[Document]) -> Iterator[Run]:
    for system in SYSTEMS:
        queries = {topic.id: system.asks(topic) for topic in topics}
        texts = ((document.id, system.reads(document)) for document in documents)
        yield Baseline(system.name, system.ranker, system.language, DEFAULT_DEPTH).run(
            texts, queries
        )


def _retrieved(runs: list[Run], topic: str) -> list[str]:
    return sorted({document for run in runs for document in run.ranking(topic).documents})


def _simulate_assessor(patterns: dict[str, str], documents: list[str]) -> dict[str, int]:
    grades = dict.fromkeys(documents, 0)
    for grade, globs in sorted(patterns.items()):
        rule = re.compile("|".join(map(fnmatch.translate, globs.split())))
        grades |= dict.fromkeys(filter(rule.match, documents), int(grade))
    return grades


def _topic_line(topic: Topic) -> str:
    fields = {"id": topic.id, "query": topic.query, "description": topic.description}
    return json.dumps({**fields, "narrative": topic.narrative, **topic.categories}) + "\n"


def _document_line(document: Document) -> str:
    return json.dumps({"id": document.id, "title": document.title, "text": document.text}) + "\n"


def _write(path: Path, lines: Iterable[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines), "utf-8")
    return path
