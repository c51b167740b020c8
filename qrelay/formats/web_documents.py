"""Documents in TREC's own containers: trectext, trecweb and WARC."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from qrelay.data.documents import Document
from qrelay.formats import limits
from qrelay.formats.sources import Source
from qrelay.formats.text import decode, read_growing
from qrelay.formats.topic_markup import unescape

Wanted = Callable[[str], bool]
_DOC_END = re.compile(rb"</(?:DOC|doc)>")
_DOC_START = re.compile(rb"<(?:DOC|doc)[\s>]")
_DOCNO = re.compile(rb"<DOCNO>([^<]*)|<DOC\s+id=\"([^\"]*)", re.IGNORECASE)
_CONTENT_TYPE = re.compile(rb"^Content-Type:([^\r\n]*)", re.IGNORECASE | re.MULTILINE)
_TITLES = "HEADLINE|TITLE|HL|HEAD|TTL|TI"
_FILING = "DOCNO|DOCID|DOCOLDNO|FILEID|PROFILE|PARENT|FIRST|SECOND"
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][\w.-]*(?:\s+[\w-]+=[^<>]*)?/?>", re.DOTALL)
_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|br|a|table|title|h[1-6])[\s>]", re.I)
_SGML_ENTITIES = {"&hyph;": "-", "&blank;": " "}


def page_document(id_: str, content: bytes, content_type: str = "") -> Document:
    """What a crawler fetched, which is not always HTML. It is decoded as a browser would."""
    from w3lib.encoding import html_to_unicode

    _, page = html_to_unicode(content_type, content)
    if not _HTML.search(page):
        return Document(id_, "", page.strip())
    title = re.search(r"<title[^<>]*>([^<]*)", page, re.IGNORECASE)
    return Document(id_, " ".join(unescape(title[1]).split()) if title else "", page, True)


def read_trec_documents(source: Source, wanted: Wanted) -> Iterator[Document]:
    for line, record in _split_records(source):
        docno = _DOCNO.search(record)
        id_ = decode(docno[1] or docno[2] or b"").strip() if docno else ""
        if not docno or not id_:
            raise source.error("this document has no <DOCNO>. Give it one.", line)
        if record.find(b"<DOCNO>", docno.end()) >= 0:
            raise source.error(f"document {id_} has no </DOC>. Close it.", line)
        if wanted(id_):
            headers, is_web, page = record.partition(b"</DOCHDR>")
            if is_web:
                declared = _CONTENT_TYPE.search(headers)
                yield page_document(id_, page, decode(declared[1]) if declared else "")
            else:
                yield _article(id_, decode(record))


def _split_records(source: Source) -> Iterator[tuple[int, bytes]]:
    rest, line = b"", 1
    for chunk in read_growing(source, lambda: len(rest)):  # noqa: B023
        *records, rest = _DOC_END.split(rest + chunk)
        for record in records:
            start = match.start() if (match := _DOC_START.search(record)) else 0
            yield line + record.count(b"\n", 0, start), record[start:]
            line += record.count(b"\n")
        if len(rest) > limits.DOCUMENT_BYTES:
            raise too_large(source, line)
    if match := _DOC_START.search(rest):
        line += rest.count(b"\n", 0, match.start())
        raise source.error("this document has no </DOC>. The file may be cut short.", line)


def too_large(source: Source, line: int | None = None) -> Exception:
    size = limits.DOCUMENT_BYTES // limits.MB
    return source.error(f"has a document of more than {size} MB, which is the limit.", line)


def _article(id_: str, record: str) -> Document:
    record = re.sub(rf"<({_FILING})>[^<]*", "", record, flags=re.IGNORECASE)
    title = re.search(rf"<({_TITLES})>(.{{0,2000}}?)</\1>", record, re.IGNORECASE | re.DOTALL)
    if not title:
        return Document(id_, "", _plain(record))
    body = record[: title.start()] + record[title.end() :]
    return Document(id_, " ".join(_plain(title[2]).split()), _plain(body))


def _plain(markup: str) -> str:
    text = _MARKUP.sub(" ", markup)
    for entity, character in _SGML_ENTITIES.items():
        text = text.replace(entity, character)
    lines = "\n".join(" ".join(line.split()) for line in unescape(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def read_warc(source: Source, wanted: Wanted) -> Iterator[Document]:
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(source.stream)
    # warcio prints this about a wrong length and goes on. The count of errors is checked instead.
    records.INC_RECORD = ""
    id_ = "the first"
    while record := _next_record(source, records, id_):
        id_ = _warc_id(record.rec_headers)
        is_wanted = record.rec_type in ("response", "conversion") and wanted(id_)
        page = record.content_stream().read(limits.DOCUMENT_BYTES + 1) if is_wanted else b""
        if len(page) > limits.DOCUMENT_BYTES:
            raise too_large(source)
        records.read_to_end()
        if records.err_count or getattr(record.raw_stream, "limit", 0):
            raise source.error(f"record {id_} has the wrong Content-Length, or is cut short.")
        if is_wanted:
            headers = record.http_headers or record.rec_headers
            yield page_document(id_, page, headers.get_header("Content-Type", ""))


def _next_record(source: Source, records: Iterator[Any], previous: str) -> Any:
    from warcio.exceptions import ArchiveLoadFailed

    try:
        return next(records, None)
    except (ArchiveLoadFailed, AttributeError, EOFError) as error:
        problem = f"cannot be read past record {previous}. Check its Content-Length."
        raise source.error(problem) from error


def _warc_id(headers: Any) -> str:
    """Crawls from outside TREC have no WARC-TREC-ID, and are known by their addresses."""
    names = ("WARC-TREC-ID", "WARC-Target-URI", "WARC-Record-ID")
    return next(filter(None, map(headers.get_header, names)), "").strip()
