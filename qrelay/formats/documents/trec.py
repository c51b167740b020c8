"""Read documents in TREC's trectext and trecweb formats."""

import re
from collections.abc import Callable, Iterator

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import parse_page
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.text import peek_text, read_growing, unescape

_DOC_END = re.compile(rb"</(?:DOC|doc)>")
_DOC_START = re.compile(rb"<(?:DOC|doc)[\s>]")
_DOCNO = re.compile(rb"<DOCNO>([^<]*)|<DOC\s+id=\"([^\"]*)", re.IGNORECASE)
_CONTENT_TYPE = re.compile(rb"^Content-Type:([^\r\n]*)", re.IGNORECASE | re.MULTILINE)
_TITLE_TAGS = "HEADLINE|TITLE|HL|HEAD|TTL|TI"
_METADATA_TAGS = "DOCNO|DOCID|DOCOLDNO|FILEID|PROFILE|PARENT|FIRST|SECOND"
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][\w.-]*(?:\s+[\w-]+=[^<>]*)?/?>", re.DOTALL)
_SGML_ENTITIES = {"&hyph;": "-", "&blank;": " "}


def read_trec_documents(file: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
    for line, record in _split_records(file):
        docno = _DOCNO.search(record)
        id_ = (docno[1] or docno[2] or b"").decode(errors="replace").strip() if docno else ""
        if not docno or not id_:
            raise file.error("this document has no <DOCNO>. Give it one.", line)
        if record.find(b"<DOCNO>", docno.end()) >= 0:
            raise file.error(f"document {id_} has no </DOC>. Close it.", line)
        if wanted(id_):
            headers, is_web, page = record.partition(b"</DOCHDR>")
            if is_web:
                declared = _CONTENT_TYPE.search(headers)
                yield parse_page(id_, page, declared[1].decode("latin-1") if declared else "")
            else:
                yield _parse_trectext(id_, record.decode(errors="replace"))


def _split_records(file: InputFile) -> Iterator[tuple[int, bytes]]:
    """Yield each <DOC> record, with the number of the line on which it starts."""
    rest, line = b"", 1
    # Each web page declares its own encoding.
    is_web = "<DOCHDR>" in peek_text(file)
    for chunk in read_growing(file, lambda: len(rest), raw=is_web):  # noqa: B023
        *records, rest = _DOC_END.split(rest + chunk)
        for record in records:
            start = match.start() if (match := _DOC_START.search(record)) else 0
            yield line + record.count(b"\n", 0, start), record[start:]
            line += record.count(b"\n")
        if len(rest) > limits.DOCUMENT_BYTES:
            raise file.size_error("document", limits.DOCUMENT_BYTES, line)
    if match := _DOC_START.search(rest):
        line += rest.count(b"\n", 0, match.start())
        raise file.error("this document has no </DOC>. The file may be cut short.", line)


def _parse_trectext(id_: str, record: str) -> Document:
    record = re.sub(rf"<({_METADATA_TAGS})>[^<]*", "", record, flags=re.IGNORECASE)
    title = re.search(rf"<({_TITLE_TAGS})>(.{{0,2000}}?)</\1>", record, re.IGNORECASE | re.DOTALL)
    if not title:
        return Document(id_, "", _strip_markup(record))
    body = record[: title.start()] + record[title.end() :]
    return Document(id_, " ".join(_strip_markup(title[2]).split()), _strip_markup(body))


def _strip_markup(markup: str) -> str:
    text = _MARKUP.sub(" ", markup)
    for entity, character in _SGML_ENTITIES.items():
        text = text.replace(entity, character)
    lines = "\n".join(" ".join(line.split()) for line in unescape(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
