"""Documents in TREC's own containers: trectext, trecweb and WARC."""

import re
from collections.abc import Callable, Iterator

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import page_document
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.text import decode, read_growing, unescape

_DOC_END = re.compile(rb"</(?:DOC|doc)>")
_DOC_START = re.compile(rb"<(?:DOC|doc)[\s>]")
_DOCNO = re.compile(rb"<DOCNO>([^<]*)|<DOC\s+id=\"([^\"]*)", re.IGNORECASE)
_CONTENT_TYPE = re.compile(rb"^Content-Type:([^\r\n]*)", re.IGNORECASE | re.MULTILINE)
_TITLES = "HEADLINE|TITLE|HL|HEAD|TTL|TI"
_FILING = "DOCNO|DOCID|DOCOLDNO|FILEID|PROFILE|PARENT|FIRST|SECOND"
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][\w.-]*(?:\s+[\w-]+=[^<>]*)?/?>", re.DOTALL)
_SGML_ENTITIES = {"&hyph;": "-", "&blank;": " "}


def read_trec_documents(source: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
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


def _split_records(source: InputFile) -> Iterator[tuple[int, bytes]]:
    rest, line = b"", 1
    for chunk in read_growing(source, lambda: len(rest)):  # noqa: B023
        *records, rest = _DOC_END.split(rest + chunk)
        for record in records:
            start = match.start() if (match := _DOC_START.search(record)) else 0
            yield line + record.count(b"\n", 0, start), record[start:]
            line += record.count(b"\n")
        if len(rest) > limits.DOCUMENT_BYTES:
            raise source.size_error("document", limits.DOCUMENT_BYTES, line)
    if match := _DOC_START.search(rest):
        line += rest.count(b"\n", 0, match.start())
        raise source.error("this document has no </DOC>. The file may be cut short.", line)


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
