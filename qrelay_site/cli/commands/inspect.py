import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import click
from tqdm import tqdm

from qrelay.data.documents import Document
from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.formats import read_documents, read_qrels, read_runs, read_topics
from qrelay.formats.inspection import (
    Description,
    check_pooled_text,
    collect_pooled_documents,
    describe_documents,
    describe_qrels,
    describe_run,
    describe_topics,
)
from qrelay.wording import count_of
from qrelay_site.cli.judgments import read_judgments
from qrelay_site.cli.options import EXISTING_PATH, GreedyCommand, json_option


class Inspection(NamedTuple):
    """What was found in the file, with the ids of the documents that need text."""

    descriptions: list[Description]
    # Extra fields for --json.
    details: dict[str, Any]
    pooled: set[str]


@click.command(cls=GreedyCommand)
@click.argument("file", type=EXISTING_PATH)
@click.option("--as", "kind", type=click.Choice(["topics", "docs", "run", "qrels"]), required=True)
@click.option("--topics", type=EXISTING_PATH, help="Check that these topics are all there.")
@click.option("--qrels", type=EXISTING_PATH, help="Check that the judged topics are all there.")
@click.option(
    "--docs", type=EXISTING_PATH, multiple=True, help="Check that pooled documents have text here."
)
@click.option(
    "--depth",
    type=click.IntRange(min=1),
    default=DEFAULT_DEPTH,
    show_default=True,
    help="How much of each run is pooled.",
)
@json_option
def inspect(
    file: Path,
    kind: str,
    topics: Path | None,
    qrels: Path | None,
    docs: tuple[Path, ...],
    depth: int,
    as_json: bool,
) -> None:
    """Summarise FILE, which may be a folder or an archive, and warn of likely mistakes."""
    if (docs and kind in ("docs", "topics")) or (topics and kind == "docs"):
        raise click.UsageError(f"That check does not apply to {kind}. Inspect the runs instead.")
    judged = read_judgments(qrels).grades if qrels else None
    expected = [topic.id for topic in read_topics(topics)] if topics else judged
    if kind == "run":
        inspection = _inspect_runs(file, expected, depth if docs else 0)
    elif kind == "qrels":
        inspection = _inspect_qrels(file, expected)
    elif kind == "topics":
        inspection = _inspect_topics(file, expected)
    else:
        inspection = _inspect_documents(file, as_json)
        if judged:
            docs, inspection = (file,), inspection._replace(pooled=set().union(*judged.values()))
    if docs:
        warnings = check_pooled_text(inspection.pooled, _stream(docs, inspection.pooled))
        summary = f"The pool has {count_of(len(inspection.pooled), 'document')}."
        inspection.descriptions.append(Description(summary, warnings))
    _print(inspection, as_json)


def _inspect_runs(file: Path, expected: Collection[str] | None, depth: int) -> Inspection:
    inspection = Inspection([], {}, set())
    for run in tqdm(read_runs([file]), unit=" runs", delay=1, leave=False, disable=None):
        inspection.descriptions.append(describe_run(run, expected))
        inspection.pooled.update(collect_pooled_documents(run, expected or run.topics, depth))
    return inspection


def _inspect_qrels(file: Path, expected: Collection[str] | None) -> Inspection:
    qrels = read_qrels(file)
    listed = set().union(*qrels.grades.values())
    return Inspection([describe_qrels(qrels, expected)], {"kind": qrels.kind}, listed)


def _inspect_topics(file: Path, expected: Collection[str] | None) -> Inspection:
    topics = read_topics(file)
    items = {topic.id: topic.query for topic in topics}
    return Inspection([describe_topics(topics, expected)], {"items": items}, set())


def _inspect_documents(file: Path, with_text: bool) -> Inspection:
    if not with_text:
        return Inspection([describe_documents(_stream([file]))], {}, set())
    documents = list(_stream([file]))
    items = {document.id: document.shown_text for document in documents}
    return Inspection([describe_documents(documents)], {"items": items}, set())


def _stream(paths: Iterable[Path], wanted: set[str] | None = None) -> Iterable[Document]:
    documents = read_documents(paths, wanted)
    return tqdm(documents, unit=" documents", delay=1, leave=False, disable=None)


def _print(inspection: Inspection, as_json: bool) -> None:
    if as_json:
        found = [description._asdict() for description in inspection.descriptions]
        click.echo(json.dumps({"found": found, **inspection.details}, indent=2))
        return
    for summary, warnings in inspection.descriptions:
        click.echo("\n  ".join([summary, *warnings]))
