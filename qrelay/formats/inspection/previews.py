"""Show how a file is read, from its first records alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from qrelay.data.documents import Document, Field, strip_markup
from qrelay.errors import InputError
from qrelay.formats.documents.reader import read_documents
from qrelay.formats.documents.roles import DOCUMENT_SCHEMA
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.heads import take_head
from qrelay.formats.io.mapping import (
    RECORDS,
    SHEET,
    FieldMapping,
    MappingError,
    get_sheet,
    label_columns,
)
from qrelay.formats.io.opening import open_files
from qrelay.formats.io.record import RecordSource
from qrelay.formats.io.records import open_records
from qrelay.formats.io.text import clean_id, peek_text
from qrelay.formats.qrels.layouts import load_judgments
from qrelay.formats.qrels.reader import open_qrels_table
from qrelay.formats.qrels.words import GRADES_KEY
from qrelay.formats.runs.parsing import find_run_layout, name_order_columns, open_run_table
from qrelay.formats.runs.reader import skip_documentation
from qrelay.formats.tables.reader import Columns, TableReader
from qrelay.formats.tables.schemas import QRELS_SCHEMA, RUN_SCHEMA
from qrelay.formats.topics import roles as topic_roles
from qrelay.formats.topics.reader import build_topics, open_topic_records
from qrelay.wording import shorten

SCHEMAS = {
    "topics": topic_roles.SCHEMA,
    "docs": DOCUMENT_SCHEMA,
    "qrels": QRELS_SCHEMA,
    "run": RUN_SCHEMA,
}
_RECORDS = 5
# The topics by which a field is judged to hold text or a category.
_SAMPLE_TOPICS = 1000
_MAX_FIELDS = 200
_MAX_TEXT = 200
_DOCUMENT_ROLES = {"media": "image", "shown": "show", "hidden": "hide"}
_CORPUS_MARKS = {"WARC/": "WARC", "<DOCHDR>": "trecweb", "<DOCNO>": "trectext", "<DOC ": "trectext"}


@dataclass
class FilePreview:
    """What was understood of a file. If there is an `error`, it is what was understood so far."""

    name: str
    role: str
    # The roles that a mapping may name.
    roles: list[str]
    layout: str = ""
    # The fields on offer, as a mapping names them.
    fields: list[str] = field(default_factory=list)
    # The mapping in use, whether it was given or inferred.
    mapping: dict[str, str] = field(default_factory=dict)
    # The first records: for each role, its text on one line.
    records: list[dict[str, str]] = field(default_factory=list)
    error: str = ""

    def add_fields(self, names: Iterable[str]) -> None:
        self.fields = list(
            islice(dict.fromkeys([*self.fields, *map(clean_id, names)]), _MAX_FIELDS)
        )

    def add_roles(self, roles: Mapping[str, Sequence[str]]) -> None:
        for role, names in roles.items():
            if names:
                self.mapping.setdefault(role, clean_id("+".join(names[:_MAX_FIELDS])))

    def add_record(self, texts: Mapping[str, str]) -> None:
        lines = {role: " ".join(text[: 10 * _MAX_TEXT].split()) for role, text in texts.items()}
        self.records.append({role: clean_id(shorten(t, _MAX_TEXT)) for role, t in lines.items()})


def preview_file(path: Path, role: str, fields: FieldMapping | None = None) -> FilePreview:
    """Preview a file, or the first in a folder or an archive, without reading all of it.

    `role` is "topics", "docs", "qrels" or "run". A fault further on in the file is not found.
    """
    path = Path(path)
    preview = FilePreview(path.name, role, list(SCHEMAS[role].roles))
    try:
        if role == "docs":
            _preview_documents(preview, path, fields)
        else:
            with closing(open_files([path], sheet=get_sheet(fields))) as files:
                if not (file := next(skip_documentation(files), None)):
                    raise InputError(f"{path.name}: holds no files.")
                preview.name, preview.layout = file.name, file.converted_from
                _PREVIEWERS[role](preview, take_head(file), fields)
    except InputError as error:
        preview.error = clean_id(str(error))
        if isinstance(error, MappingError):
            preview.add_fields(error.fields)
    _add_settings(preview, fields or {})
    return preview


def _add_settings(preview: FilePreview, fields: FieldMapping) -> None:
    """Offer the parts of a mapping that name no field, where they could apply to the file."""
    applies = {
        SHEET: preview.layout.startswith("Excel"),
        RECORDS: not preview.layout or "JSON" in preview.layout or "XML" in preview.layout,
        GRADES_KEY: preview.role == "qrels",
    }
    preview.roles += [key for key in applies if applies[key] or key in fields]
    preview.mapping |= {key: fields[key] for key in applies if key in fields}


def _preview_topics(preview: FilePreview, file: InputFile, fields: FieldMapping | None) -> None:
    source = open_topic_records(file, fields)
    preview.layout = source.layout
    sample = list(islice(source, _SAMPLE_TOPICS))
    preview.add_fields(name for record in sample for name in record.values)
    for record, topic in islice(
        build_topics(file, RecordSource(source.layout, sample), fields), _RECORDS
    ):
        preview.add_roles(record.fields)
        categories = ", ".join(map(": ".join, topic.categories.items()))
        texts = {role: getattr(topic, role) for role in preview.roles if record.fields.get(role)}
        preview.add_record(texts | ({"categories": categories} if categories else {}))


def _preview_run(preview: FilePreview, file: InputFile, fields: FieldMapping | None) -> None:
    table = open_run_table(file, fields)
    _show_table(preview, table)
    layout = find_run_layout(table)
    columns = table.load(layout.values())
    _show_columns(preview, columns, name_order_columns(columns, layout))


def _preview_qrels(preview: FilePreview, file: InputFile, fields: FieldMapping | None) -> None:
    table = open_qrels_table(file, fields)
    _show_table(preview, table)
    _show_columns(preview, *load_judgments(table))


def _show_table(preview: FilePreview, table: TableReader) -> None:
    names = table.dialect.names
    preview.layout = table.format if any(names) else f"{table.format} with no header"
    preview.add_fields(label_columns(names))


def _show_columns(preview: FilePreview, columns: Columns, layout: Mapping[str, int]) -> None:
    labels = label_columns(columns.table.dialect.names)
    layout = dict(sorted(layout.items(), key=lambda item: item[1]))
    preview.add_roles({role: [labels[index]] for role, index in layout.items()})
    for row in range(min(_RECORDS, len(columns.lines))):
        preview.add_record({role: columns.format_cell(row, at) for role, at in layout.items()})


def _preview_documents(preview: FilePreview, path: Path, fields: FieldMapping | None) -> None:
    documents = read_documents([path], fields=fields, warn=lambda warning: None)
    for document in islice(documents, _RECORDS):
        by_role: dict[str, list[Field]] = {}
        for each in document.fields:
            by_role.setdefault(_DOCUMENT_ROLES.get(each.role, each.role), []).append(each)
        preview.add_fields(each.name for each in document.fields)
        preview.add_roles({role: [f.name for f in group] for role, group in by_role.items()})
        text = strip_markup(document.text) if document.is_html else document.text
        texts = {"id": document.id, "title": document.title, "text": text}
        texts["image"] = " ".join(each.value for each in by_role.get("image", []))
        texts["show"] = ", ".join(f"{f.label}: {f.plain_value}" for f in by_role.get("show", []))
        preview.add_record({role: text for role, text in texts.items() if text})
        preview.layout = preview.layout or _name_corpus_format(path, document, fields)


def _name_corpus_format(path: Path, document: Document, fields: FieldMapping | None) -> str:
    with closing(open_files([path], limits.CORPUS_UNPACKED_RATIO)) as files:
        if document.origin:
            file = next(file for file in files if file.path == document.origin)
            return open_records(file, DOCUMENT_SCHEMA, fields).layout
        head = next(map(peek_text, skip_documentation(files)), "").upper()
    named = (name for mark, name in _CORPUS_MARKS.items() if mark in head)
    return next(named, "One document per file")


_PREVIEWERS: dict[str, Callable[[FilePreview, InputFile, FieldMapping | None], None]] = {
    "topics": _preview_topics,
    "qrels": _preview_qrels,
    "run": _preview_run,
}
