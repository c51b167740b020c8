"""Stream a corpus in any supported format."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from qrelay.data.documents import Document
from qrelay.formats.documents.identifiers import Wanted
from qrelay.formats.documents.records import read_record_documents
from qrelay.formats.documents.roles import DOCUMENT_SCHEMA
from qrelay.formats.documents.single_files import (
    HTML_SUFFIXES,
    TEXT_SUFFIXES,
    find_file_id,
    get_suffix,
    read_media_file,
    read_text_file,
)
from qrelay.formats.documents.trec import read_trec_documents
from qrelay.formats.documents.warc import read_warc
from qrelay.formats.io import limits
from qrelay.formats.io.delimited import split_line
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import is_json
from qrelay.formats.io.mapping import FieldMapping, get_sheet
from qrelay.formats.io.opening import open_files
from qrelay.formats.io.text import clean_id, clean_text, peek_text
from qrelay.formats.media.pages import MediaError, check_size, is_media, is_pdf
from qrelay.formats.media.pdfs import read_pdf_text
from qrelay.formats.media.references import list_references
from qrelay.wording import shorten

logger = logging.getLogger(__name__)

Warn = Callable[[str], None]
_HEADER_SEARCH_LINES = 10


def read_documents(
    paths: Iterable[Path],
    wanted: Collection[str] | None = None,
    fields: FieldMapping | None = None,
    warn: Warn = logger.warning,
) -> Iterator[Document]:
    """Yield the documents in these files, folders and archives, or only those with wanted ids.

    `warn` is told of each part of a file that was skipped or repaired.
    """
    return (document for _, document in read_corpus(dict.fromkeys(paths, fields), wanted, warn))


def read_corpus(
    sources: Mapping[Path, FieldMapping | None], wanted: Collection[str] | None, warn: Warn
) -> Iterator[tuple[Path, Document]]:
    """Yield each document with its source, given each source's field mapping.

    Images and PDFs come last, because those that belong to a record are not documents.
    """
    asked = Wanted(wanted)
    with_media: dict[Path, None] = {}
    # With no wanted ids to go by, the files that records name; otherwise the ids found.
    taken: set[str] = set()
    has_text = False
    for path, fields in sources.items():
        for file in open_files([path], limits.CORPUS_UNPACKED_RATIO, get_sheet(fields)):
            if _is_media_file(file):
                with_media[path] = None
                continue
            for document in read_open_file(file, asked, fields, warn):
                has_text = True
                if wanted is not None:
                    taken.add(document.id)
                elif len(document.fields) > 2 or not document.text:
                    names = (each.path.name for _, each in list_references(document))
                    taken.update(name for name in names if name.lower().endswith(".pdf"))
                yield path, document
    for path in with_media:
        for file in filter(_is_media_file, open_files([path], limits.CORPUS_UNPACKED_RATIO)):
            id_ = find_file_id(file, asked)
            is_illustration = has_text and not is_pdf(file.stream.peek(128))
            is_attached = wanted is None and (is_illustration or file.file_name in taken)
            if id_ and id_ not in taken and not is_attached:
                yield path, _finish(read_media_file(file, id_), file, warn)


def read_open_file(
    file: InputFile, wanted: Wanted, fields: FieldMapping | None = None, warn: Warn = logger.warning
) -> Iterator[Document]:
    """Detect the format of a file that is not an image or a PDF, and read its documents."""
    head, suffix = peek_text(file), get_suffix(file)
    is_page, is_prose = suffix in HTML_SUFFIXES, file.is_member and suffix in TEXT_SUFFIXES
    if head.startswith("WARC/"):
        documents = read_warc(file, wanted, warn)
    elif is_json(file) and not is_prose:
        return read_record_documents(file, wanted, fields)
    elif not is_page and re.search(r"<DOCNO>|<DOC\s+id=", head, re.IGNORECASE):
        documents = read_trec_documents(file, wanted.__contains__)
    elif not is_page and _is_table(file, head, is_prose, fields):
        return read_record_documents(file, wanted, fields)
    elif file.is_member or suffix in HTML_SUFFIXES + TEXT_SUFFIXES:
        documents = read_text_file(file, wanted)
    elif not head:
        raise file.error("is empty.")
    else:
        raise file.error(
            f"starts with {shorten(head)!r}, which is not JSON, TSV, CSV, trectext, trecweb, WARC, "
            f"a PDF or an image. If it is a table, name its columns with {DOCUMENT_SCHEMA.option}."
        )
    return (_finish(document, file, warn) for document in documents)


def _is_media_file(file: InputFile) -> bool:
    return is_media(file.stream.peek(128), file.file_name)


def _is_table(file: InputFile, head: str, is_prose: bool, fields: FieldMapping | None) -> bool:
    if (
        file.converted_from
        or get_suffix(file) in (".csv", ".tsv")
        or (fields and not file.is_member)
    ):
        return True
    lines = [line for line in re.split(r"[\r\n]+", head)[:_HEADER_SEARCH_LINES] if line.strip()]
    for line in lines[: 1 if is_prose else None]:
        for delimiter in "\t;,":
            names = [cell[:40] for cell in split_line(line, delimiter)]
            if len(roles := find_roles(names, DOCUMENT_SCHEMA.roles)) > 1 and "id" in roles:
                return True
    tabbed = sum(bool(re.match(r"\S+\t", line)) for line in lines)
    return tabbed >= (max(2, len(lines) - 1) if file.is_member else max(1, len(lines) / 2))


def _finish(document: Document, file: InputFile, warn: Warn) -> Document:
    """Clean a document's text, which for a PDF is read now. A broken PDF is left empty."""
    id_, text, content = clean_id(document.id), document.text, document.content
    try:
        if content is not None and is_pdf(check_size(content)):
            text = read_pdf_text(content)
    except MediaError as error:
        warn(f"{file.name}: document {shorten(id_)} {error}.")
        content = None
    title = clean_text(document.title)
    return Document(id_, title, clean_text(text), document.is_html, content=content)
