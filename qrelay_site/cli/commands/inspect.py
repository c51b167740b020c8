import json
from collections.abc import Collection, Iterable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import click
from tqdm import tqdm

from qrelay.data.documents import Document
from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.data.topics import canonical_topic
from qrelay.errors import InputError
from qrelay.formats import read_qrels, read_runs, read_topics
from qrelay.formats.inspection import (
    SCHEMAS,
    Description,
    FilePreview,
    check_pooled_text,
    collect_pooled_documents,
    describe_documents,
    describe_qrels,
    describe_run,
    describe_topics,
    preview_file,
)
from qrelay.formats.io.mapping import FieldMapping
from qrelay.sources.datasets import Part, read_dataset
from qrelay.sources.documents import read_documents
from qrelay.wording import count_of
from qrelay_site.cli.judgments import read_judgments
from qrelay_site.cli.options import (
    GreedyCommand,
    doc_fields_option,
    json_option,
    qrels_fields_option,
    run_fields_option,
    topic_fields_option,
)
from qrelay_site.cli.previews import format_preview
from qrelay_site.cli.sources import QRELS_FILE, SOURCE, TOPICS_FILE, Source, save_temporarily

_PARTS: dict[str, Part] = {"topics": "queries", "qrels": "qrels", "run": "scoreddocs"}
_PREVIEWED_DOCUMENTS = 200


class Inspection(NamedTuple):
    """What was found in the file, with the ids of the documents that need text."""

    descriptions: list[Description]
    # Extra fields for --json.
    details: dict[str, Any]
    pooled: set[str]


@click.command(cls=GreedyCommand)
@click.argument("source", metavar="FILE", type=SOURCE)
@click.option("--as", "kind", type=click.Choice(["topics", "docs", "run", "qrels"]), required=True)
@click.option("--topics", type=TOPICS_FILE, help="Check that these topics are all there.")
@click.option("--qrels", type=QRELS_FILE, help="Check that the judged topics are all there.")
@click.option(
    "--docs", type=SOURCE, multiple=True, help="Check that pooled documents have text here."
)
@click.option(
    "--depth",
    type=click.IntRange(min=1),
    default=DEFAULT_DEPTH,
    show_default=True,
    help="How much of each run is pooled.",
)
@topic_fields_option
@doc_fields_option
@qrels_fields_option
@run_fields_option
@click.option("--quick", is_flag=True, help="Show how the file is read, from its start alone.")
@json_option
def inspect(
    source: Source,
    kind: str,
    topics: Path | None,
    qrels: Path | None,
    docs: tuple[Source, ...],
    depth: int,
    topic_fields: FieldMapping | None,
    doc_fields: FieldMapping | None,
    qrels_fields: FieldMapping | None,
    run_fields: FieldMapping | None,
    quick: bool,
    as_json: bool,
) -> None:
    """Show how FILE is read, summarise it, and warn of likely mistakes.

    FILE may be a folder, an archive, or irds:NAME for a dataset of ir_datasets.
    """
    if (docs and kind in ("docs", "topics")) or (topics and kind == "docs"):
        raise click.UsageError(f"That check does not apply to {kind}. Inspect the runs instead.")
    if quick and (topics or qrels or docs):
        raise click.UsageError("That check needs the whole file. Leave out --quick.")
    file = _save_for_preview(source, kind)
    fields = {"topics": topic_fields, "docs": doc_fields, "qrels": qrels_fields, "run": run_fields}
    files = {"topics": topics, "docs": docs, "qrels": qrels, kind: file}
    if unused := [role for role in fields if fields[role] and not files.get(role)]:
        raise click.UsageError(f"{SCHEMAS[unused[0]].option} applies to none of these files.")
    # A pipe can be read only once.
    preview = preview_file(file, kind, fields[kind]) if quick or not file.is_fifo() else None
    if preview and preview.records and not as_json:
        click.echo("\n".join(format_preview(preview)) + "\n")
    if preview and quick:
        if preview.error:
            raise InputError(preview.error)
        _print(Inspection([], {}, set()), preview, as_json)
        return
    judged = read_judgments(qrels, qrels_fields).grades if qrels else None
    expected = [topic.id for topic in read_topics(topics, topic_fields)] if topics else judged
    if kind == "run":
        inspection = _inspect_runs(file, run_fields, expected, depth if docs else 0)
    elif kind == "qrels":
        inspection = _inspect_qrels(file, qrels_fields, expected)
    elif kind == "topics":
        inspection = _inspect_topics(file, topic_fields, expected)
    else:
        inspection = _inspect_documents(source, doc_fields, as_json)
        if judged:
            docs, inspection = (source,), inspection._replace(pooled=set().union(*judged.values()))
    if docs:
        inspection.descriptions.append(_describe_pool(inspection.pooled, docs, doc_fields))
    _print(inspection, preview, as_json)


def _save_for_preview(source: Source, kind: str) -> Path:
    """Give a dataset as a file. Of its documents, which may be millions, that has the first few."""
    if kind in _PARTS:
        return save_temporarily(source, _PARTS[kind])
    first = islice(read_dataset(str(source), "docs"), _PREVIEWED_DOCUMENTS)
    return save_temporarily(source, "docs", first)


def _inspect_runs(
    file: Path, fields: FieldMapping | None, expected: Collection[str] | None, depth: int
) -> Inspection:
    inspection = Inspection([], {}, set())
    for run in tqdm(read_runs([file], fields), unit=" runs", delay=1, leave=False, disable=None):
        inspection.descriptions.append(describe_run(run, expected))
        inspection.pooled.update(collect_pooled_documents(run, expected or run.topics, depth))
    return inspection


def _inspect_qrels(
    file: Path, fields: FieldMapping | None, expected: Collection[str] | None
) -> Inspection:
    qrels = read_qrels(file, fields)
    listed = set().union(*qrels.grades.values())
    return Inspection([describe_qrels(qrels, expected)], {"kind": qrels.kind}, listed)


def _inspect_topics(
    file: Path, fields: FieldMapping | None, expected: Collection[str] | None
) -> Inspection:
    topics = read_topics(file, fields)
    items = {canonical_topic(topic.id): topic.query for topic in topics}
    return Inspection([describe_topics(topics, expected)], {"items": items}, set())


def _inspect_documents(source: Source, fields: FieldMapping | None, with_text: bool) -> Inspection:
    warnings: list[str] = []
    documents = _show_progress(read_documents([source], None, fields, warnings.append))
    details = {}
    if with_text:
        documents = list(documents)
        details["items"] = {document.id: document.shown_text for document in documents}
    description = describe_documents(documents)
    description.warnings.extend(warnings)
    return Inspection([description], details, set())


def _describe_pool(
    pooled: set[str], docs: Iterable[Source], fields: FieldMapping | None
) -> Description:
    warnings = check_pooled_text(pooled, _show_progress(read_documents(docs, pooled, fields)))
    return Description(f"The pool has {count_of(len(pooled), 'document')}.", warnings)


def _show_progress(documents: Iterable[Document]) -> Iterable[Document]:
    return tqdm(documents, unit=" documents", delay=1, leave=False, disable=None)


def _print(inspection: Inspection, preview: FilePreview | None, as_json: bool) -> None:
    if as_json:
        found = [description._asdict() for description in inspection.descriptions]
        report = {"found": found, "preview": preview and asdict(preview), **inspection.details}
        click.echo(json.dumps(report, indent=2))
        return
    for summary, warnings in inspection.descriptions:
        click.echo("\n  ".join([summary, *warnings]))
