"""Stream a corpus in any supported format."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import parse_page
from qrelay.formats.documents.trec import read_trec_documents
from qrelay.formats.documents.warc import read_warc
from qrelay.formats.io import limits
from qrelay.formats.io.delimited import read_csv, split_line
from qrelay.formats.io.fields import DOCUMENT_ROLES, find_roles
from qrelay.formats.io.files import InputFile, open_files
from qrelay.formats.io.json_records import as_text, is_json, read_records
from qrelay.formats.io.text import clean_text, decode, is_binary, peek_text, read_chunks, read_lines
from qrelay.wording import count_of, shorten

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_LEADING_ID = re.compile(rb'\{ ?"(\w+)": ?"([\w.:/#-]+)"')
_LAYOUTS = {
    2: {"id": 0, "text": 1},
    3: {"id": 0, "title": 1, "text": 2},
    4: {"id": 0, "title": 2, "text": 3},
}
_HEADER_SEARCH_LINES = 10
_ADVICE = "Give each line a document id, a tab and the text."


def read_documents(
    paths: Iterable[Path], wanted: Container[str] | None = None
) -> Iterator[Document]:
    """Yield the documents in these files, folders and archives, or only those with wanted ids."""
    is_wanted: Callable[[str], bool] = bool if wanted is None else wanted.__contains__
    for file in open_files(paths, limits.CORPUS_UNPACKED_RATIO):
        for id_, title, text, is_html in _read_any_format(file, is_wanted):
            yield Document(clean_text(id_), clean_text(title), clean_text(text), is_html)


def _read_any_format(file: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
    """Detect a file's format, and read its documents."""
    head = peek_text(file)
    suffix = PurePosixPath(file.file_name).suffix.lower()
    if head.startswith("WARC/"):
        return read_warc(file, wanted)
    if suffix not in _HTML_SUFFIXES and re.search(r"<DOCNO>|<DOC\s+id=", head, re.IGNORECASE):
        return read_trec_documents(file, wanted)
    if is_json(file) and not (file.is_member and suffix in _TEXT_SUFFIXES):
        return _read_json(file, wanted)
    if suffix not in _HTML_SUFFIXES and (delimiter := _find_delimiter(file, head, suffix)):
        return _read_table(file, delimiter, wanted)
    if file.is_member or suffix in _HTML_SUFFIXES + _TEXT_SUFFIXES:
        return _read_single_document(file, suffix, wanted)
    if not head:
        raise file.error("is empty.")
    raise file.error(
        f"starts with {shorten(head)!r}, which is not JSON, TSV, CSV, trectext, trecweb or WARC."
    )


def _read_single_document(
    file: InputFile, suffix: str, wanted: Callable[[str], bool]
) -> Iterator[Document]:
    """Read a file as one document, whose id is the file name with or without its extension."""
    name = file.file_name
    stem = name[: -len(suffix)] if suffix in _HTML_SUFFIXES + _TEXT_SUFFIXES else name
    id_ = next(filter(wanted, (stem, name)), None)
    if id_ and not is_binary(peek_text(file)):
        content = b"".join(read_chunks(file, limits.DOCUMENT_BYTES))
        if suffix in _TEXT_SUFFIXES:
            yield Document(id_, "", decode(content).strip())
        else:
            page = parse_page(id_, content)
            yield page._replace(is_html=page.is_html or suffix in _HTML_SUFFIXES)


def _read_json(file: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
    id_field = b""

    def is_unwanted(line: bytes) -> bool:
        match = _LEADING_ID.match(line)
        return bool(match and match[1] == id_field and not wanted(match[2].decode()))

    for line, record in read_records(file, DOCUMENT_ROLES, is_unwanted):
        names = list(record)
        roles = find_roles(names, DOCUMENT_ROLES)
        if "id" not in roles or len(roles) < 2:
            raise file.error(
                f"found the fields {shorten(clean_text(', '.join(names)))}. "
                "A document needs an id, and a text or a title.",
                line,
            )
        id_field = names[roles["id"]].encode(errors="replace")
        document = _build_document(file, line, list(map(as_text, record.values())), roles)
        if wanted(document.id):
            yield document


def _find_delimiter(file: InputFile, head: str, suffix: str) -> str | None:
    lines = [line for line in re.split(r"[\r\n]+", head)[:_HEADER_SEARCH_LINES] if line.strip()]
    for line in lines[: 1 if file.is_member and suffix in _TEXT_SUFFIXES else None]:
        for delimiter in "\t;,":
            if _find_header_roles(split_line(line, delimiter)):
                return delimiter
    if suffix in (".csv", ".tsv"):
        after_ids = re.findall(r"^[^\s;,]+([\t;,])", "\n".join(lines), re.MULTILINE)
        return max("\t,;", key=after_ids.count)
    tabbed = sum(bool(re.match(r"\S+\t", line)) for line in lines)
    needed = max(2, len(lines) - 1) if file.is_member else max(1, len(lines) / 2)
    return "\t" if tabbed >= needed else None


def _find_header_roles(cells: list[str]) -> Mapping[str, int]:
    roles = find_roles([cell[:40] for cell in cells], DOCUMENT_ROLES)
    return roles if "id" in roles and len(roles) > 1 else {}


def _read_table(
    file: InputFile, delimiter: str, wanted: Callable[[str], bool]
) -> Iterator[Document]:
    rows = _split_rows(file, delimiter)
    first_rows = list(islice(rows, _HEADER_SEARCH_LINES))
    start = next((n for n, (_, cells) in enumerate(first_rows) if _find_header_roles(cells)), None)
    if start is None:  # Lone cells above the first row are titles.
        start = next((n for n, (_, cells) in enumerate(first_rows) if any(cells[1:])), 0)
    first = first_rows[start][1] if first_rows else []
    width = max(2, len(first))
    named = _find_header_roles(first)
    roles = named or _LAYOUTS[min(width, 4)]
    rows = chain(first_rows[start + bool(named) :], rows)
    for line, cells in rows:
        if delimiter == "\t" and len(cells) > width:
            cells[width - 1 :] = ["\t".join(cells[width - 1 :])]
        if len(cells) != width:
            problem = f"found {count_of(len(cells), 'field')} where {width} are expected."
            raise file.error(f"{problem} {_ADVICE}", line)
        id_ = cells[roles["id"]].strip()
        if " " in id_:
            raise file.error(f"the id is {shorten(id_)!r}, which is not one word. {_ADVICE}", line)
        if not id_ or wanted(id_):
            yield _build_document(file, line, cells, roles)


def _split_rows(file: InputFile, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    is_quoted = peek_text(file).startswith('"')
    lines = read_lines(file, limits.DOCUMENT_BYTES)
    if delimiter != "\t" or is_quoted:
        return read_csv(file, lines, delimiter)
    numbered = enumerate(lines, 1)
    return ((n, line.rstrip("\r\n").split("\t")) for n, line in numbered if not line.isspace())


def _build_document(
    file: InputFile, line: int, cells: list[str], roles: Mapping[str, int]
) -> Document:
    fields = {role: cells[index].strip() for role, index in roles.items()}
    if not fields["id"]:
        raise file.error("this document has no id. Give it one.", line)
    page = fields.get("html", "")
    return Document(
        fields["id"], fields.get("title", ""), page or fields.get("text", ""), bool(page)
    )
