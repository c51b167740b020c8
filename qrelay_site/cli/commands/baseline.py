import math
import re
from collections.abc import Iterable
from pathlib import Path

import click
from tqdm import tqdm

from qrelay.baselines.index import check_corpus_size
from qrelay.baselines.rankers import BM25, RANKERS, Dirichlet, JelinekMercer, Ranker
from qrelay.baselines.runs import Baseline, Texts
from qrelay.baselines.suggestions import AssociationRules
from qrelay.baselines.terms import LANGUAGES
from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.runs import Run
from qrelay.data.topics import Topic
from qrelay.errors import InputError
from qrelay.formats import read_topics
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.tables.query_logs import read_query_log
from qrelay.formats.writers import run_lines
from qrelay.sources.documents import read_documents
from qrelay.wording import name_some
from qrelay_site.cli.options import (
    EXISTING_PATH,
    GreedyCommand,
    doc_fields_option,
    topic_fields_option,
)
from qrelay_site.cli.sources import SOURCE, TOPICS_FILE, Source


@click.command(cls=GreedyCommand)
@click.option("--topics", "topic_file", type=TOPICS_FILE, required=True)
@click.option("--docs", type=SOURCE, multiple=True, required=True, help="The corpus.")
@topic_fields_option
@doc_fields_option
@click.option("--ranker", type=click.Choice(list(RANKERS)), default="bm25", show_default=True)
@click.option("--k1", type=click.FloatRange(0, 1000), help=f"For bm25.  [default: {BM25.k1}]")
@click.option("--b", type=click.FloatRange(0, 1), help=f"For bm25.  [default: {BM25.b}]")
@click.option(
    "--smoothing",
    type=click.FloatRange(0.001, 0.999),
    help=f"Lambda, for jelinek-mercer.  [default: {JelinekMercer.smoothing}]",
)
@click.option(
    "--mu", type=click.FloatRange(0.001, 1e6), help=f"For dirichlet.  [default: {Dirichlet.mu}]"
)
@click.option(
    "--language",
    type=click.Choice([*LANGUAGES, "none"]),
    default="english",
    metavar="NAME",
    help="For stemming: english (the default), german, ..., or none.",
)
@click.option(
    "--depth", type=click.IntRange(1, 10 * DEEPEST_RANK), default=DEEPEST_RANK, show_default=True
)
@click.option("--tag", help="The run's name.  [default: the ranker's]")
@click.option(
    "--session",
    type=click.Choice(["combined", "unseen", "expanded"]),
    help="Write TAG.RL1, TAG.RL2 and TAG.RL3, making RL3 this way.",
)
@click.option("--log", type=EXISTING_PATH, help="Queries or anchors, for --session expanded.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A file, in place of standard output; for sessions a folder, in place of this one.",
)
def baseline(
    topic_file: Path,
    docs: tuple[Source, ...],
    topic_fields: FieldMapping | None,
    doc_fields: FieldMapping | None,
    ranker: str,
    language: str,
    depth: int,
    tag: str | None,
    session: str | None,
    log: Path | None,
    output: Path | None,
    **settings: float | None,
) -> None:
    """Rank a corpus of up to two million documents for the topics, and write a TREC run."""
    if (session == "expanded") != bool(log):
        raise click.UsageError("--session expanded and --log go together.")
    tag = tag or "-".join(filter(None, [ranker, session]))
    if not re.fullmatch(r"[\w.+-]+", tag):
        raise click.UsageError("--tag takes letters, digits and . + - _ only.")
    stemming = None if language == "none" else language
    system = Baseline(tag, _make_ranker(ranker, settings), stemming, depth)
    topics = read_topics(topic_file, topic_fields)
    texts = _read_texts(docs, doc_fields)
    if session:
        rules = AssociationRules(_show_progress(read_query_log(log), "lines")) if log else None
        runs = system.session_runs(texts, topics, unseen=session == "unseen", rules=rules)
        for run in runs:
            _write(run, topics, Path(output or ".", run.name))
    else:
        _write(system.run(texts, {t.id: t.query for t in topics}), topics, output)


def _make_ranker(name: str, settings: dict[str, float | None]) -> Ranker:
    given = {setting: value for setting, value in settings.items() if value is not None}
    for setting, value in given.items():
        if not hasattr(RANKERS[name], setting) or math.isnan(value):
            raise click.UsageError(f"--{setting} {value:g} is not a setting of {name}.")
    return RANKERS[name](**given)


def _read_texts(sources: tuple[Source, ...], fields: FieldMapping | None) -> Texts:
    check_corpus_size(source for source in sources if isinstance(source, Path))
    documents = _show_progress(read_documents(sources, fields=fields), "documents")
    return ((document.id, document.shown_text) for document in documents)


def _show_progress(items: Iterable, unit: str) -> Iterable:
    return tqdm(items, unit=f" {unit}", delay=1, leave=False, disable=None)


def _write(run: Run, topics: list[Topic], path: Path | None) -> None:
    if not run.topics:
        raise InputError(f"{run.name} found no document for any topic, and was not written.")
    if omitted := [topic.id for topic in topics if not run.rows(topic.id).stop]:
        click.echo(f"{run.name} found nothing for topics {name_some(omitted)}.", err=True)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    with click.open_file(path or "-", "w", encoding="utf-8") as file:
        file.writelines(run_lines(run))
