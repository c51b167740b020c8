"""Read judgments, topics and documents from a path, a data frame, records or `irds:NAME`.

`fields` always says which column or field has which role, as in `{"document": "sku"}`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from qrelay import formats
from qrelay.data.documents import Document
from qrelay.data.qrels import ByPair, Qrels
from qrelay.data.topics import Topic
from qrelay.formats.documents.identifiers import Wanted
from qrelay.formats.documents.records import read_record_documents
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.qrels.reader import list_labels, parse_label_table, parse_qrels_table
from qrelay.formats.qrels.words import GRADES_KEY
from qrelay.formats.tables.schemas import QRELS_SCHEMA
from qrelay.formats.topics.reader import parse_topics
from qrelay.sources.datasets import is_dataset, is_path, read_dataset
from qrelay.sources.dictionaries import check_grades, check_numbers
from qrelay.sources.frames import iterate_records, list_sources, peek
from qrelay.sources.streams import open_in_memory
from qrelay.sources.tables import open_frame


def read_qrels(source: Any, fields: FieldMapping | None = None) -> Qrels:
    """Read judgments of any kind. They may also be `{topic: {document: grade}}`."""
    if isinstance(source, Qrels):
        return source
    if is_path(source):
        return formats.read_qrels(Path(source), fields)
    if isinstance(source, Mapping):
        return Qrels(check_grades(source))
    name, rows = (
        (source, read_dataset(source, "qrels")) if is_dataset(source) else ("qrels", source)
    )
    columns = {role: field for role, field in (fields or {}).items() if role != GRADES_KEY}
    return parse_qrels_table(open_frame(rows, name, QRELS_SCHEMA, columns), list_labels(fields, ()))


def read_machine_labels(source: Any) -> ByPair[float]:
    """Read a model's grades or scores. They may also be `{topic: {document: label}}`."""
    if is_path(source):
        return formats.read_machine_labels(Path(source))
    if isinstance(source, Mapping):
        return check_numbers(source, "machine labels", "label")
    return parse_label_table(open_frame(source, "machine labels", QRELS_SCHEMA, None))


def read_topics(source: Any, fields: FieldMapping | None = None) -> list[Topic]:
    """Read topics, in order."""
    if is_path(source):
        return formats.read_topics(Path(source), fields)
    if is_dataset(source):
        return parse_topics(open_in_memory(source, read_dataset(source, "queries")), fields)
    return parse_topics(open_in_memory("topics", iterate_records(source, "topics")), fields)


def read_documents(
    sources: Any,
    wanted: Collection[str] | None = None,
    fields: FieldMapping | None = None,
    **options: Any,
) -> Iterator[Document]:
    """Yield the documents of one source or of several, or only those with wanted ids.

    `options` are those of `formats.read_documents`, and apply to files.
    """
    paths = []
    for source in list_sources(sources):
        if is_path(source):
            paths.append(Path(source))
        elif is_dataset(source):
            yield from _read_records(source, read_dataset(source, "docs", wanted), wanted, fields)
        else:
            yield from _read_records(
                "documents", iterate_records(source, "documents"), wanted, fields
            )
    yield from formats.read_documents(paths, wanted, fields, **options)


def _read_records(
    name: str,
    records: Iterable[Mapping[str, Any]],
    wanted: Collection[str] | None,
    fields: FieldMapping | None,
) -> Iterator[Document]:
    head, records = peek(records)
    if head:
        yield from read_record_documents(open_in_memory(name, records), Wanted(wanted), fields)
