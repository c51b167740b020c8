"""Stream a corpus, whatever its format."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import page_document
from qrelay.formats.documents.trec import read_trec_documents
from qrelay.formats.documents.warc import read_warc
from qrelay.formats.io import limits
from qrelay.formats.io.delimited import read_csv, split_line
from qrelay.formats.io.fields import DOCUMENT_ROLES, find_roles
from qrelay.formats.io.files import InputFile, open_files
from qrelay.formats.io.json_records import as_text, is_json, read_records
from qrelay.formats.io.text import decode, is_binary, mend, peek_text, read_chunks, read_lines
from qrelay.wording import count_of, shorten

_PAGES = (".html", ".htm", ".xhtml")
_TEXTS = (".txt", ".text", ".md")
_LEADING_ID = re.compile(rb'\{ ?"(\w+)": ?"([\w.:/#-]+)"')
_LAYOUTS = {
    2: {"id": 0, "text": 1},
    3: {"id": 0, "title": 1, "text": 2},
    4: {"id": 0, "title": 2, "text": 3},
}
_HEADER_WITHIN = 10
_ADVICE = "Give each line a document id, a tab and the text."


def read_documents(
    paths: Iterable[Path], wanted: Container[str] | None = None
) -> Iterator[Document]:
    """The documents of these files, folders and archives, or only the wanted ones."""
    is_wanted: Callable[[str], bool] = bool if wanted is None else wanted.__contains__
    for source in open_files(paths, limits.CORPUS_UNPACKED_RATIO):
        for id_, title, text, is_html in _read_source(source, is_wanted):
            yield Document(mend(id_), mend(title), mend(text), is_html)


def _read_source(source: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
    head = peek_text(source)
    suffix = PurePosixPath(source.file_name).suffix.lower()
    if head.startswith("WARC/"):
        return read_warc(source, wanted)
    if suffix not in _PAGES and re.search(r"<DOCNO>|<DOC\s+id=", head, re.IGNORECASE):
        return read_trec_documents(source, wanted)
    if is_json(source) and not (source.is_member and suffix in _TEXTS):
        return _read_json(source, wanted)
    if suffix not in _PAGES and (delimiter := _find_delimiter(source, head, suffix)):
        return _read_table(source, delimiter, wanted)
    if source.is_member or suffix in _PAGES + _TEXTS:
        return _read_file(source, suffix, wanted)
    if not head:
        raise source.error("is empty.")
    raise source.error(
        f"starts with {shorten(head)!r}, which is not JSON, TSV, CSV, trectext, trecweb or WARC."
    )


def _read_file(source: InputFile, suffix: str, wanted: Callable[[str], bool]) -> Iterator[Document]:
    """A file that is one document goes by its name without the extension, or with it."""
    name = source.file_name
    stem = name[: -len(suffix)] if suffix in _PAGES + _TEXTS else name
    id_ = next(filter(wanted, (stem, name)), None)
    if id_ and not is_binary(peek_text(source)):
        content = b"".join(read_chunks(source, limits.DOCUMENT_BYTES))
        if suffix in _TEXTS:
            yield Document(id_, "", decode(content).strip())
        else:
            page = page_document(id_, content)
            yield page._replace(is_html=page.is_html or suffix in _PAGES)


def _read_json(source: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
    id_field = b""

    def is_unwanted(line: bytes) -> bool:
        match = _LEADING_ID.match(line)
        return bool(match and match[1] == id_field and not wanted(match[2].decode()))

    for line, record in read_records(source, DOCUMENT_ROLES, is_unwanted):
        names = list(record)
        roles = find_roles(names, DOCUMENT_ROLES)
        if "id" not in roles or len(roles) < 2:
            raise source.error(
                f"found the fields {shorten(mend(', '.join(names)))}. A document needs an id, "
                "and a text or a title.",
                line,
            )
        id_field = names[roles["id"]].encode(errors="replace")
        document = _document(source, line, list(map(as_text, record.values())), roles)
        if wanted(document.id):
            yield document


def _find_delimiter(source: InputFile, head: str, suffix: str) -> str | None:
    lines = [line for line in re.split(r"[\r\n]+", head)[:_HEADER_WITHIN] if line.strip()]
    for line in lines[: 1 if source.is_member and suffix in _TEXTS else None]:
        for delimiter in "\t;,":
            if _header_roles(split_line(line, delimiter)):
                return delimiter
    if suffix in (".csv", ".tsv"):
        after_ids = re.findall(r"^[^\s;,]+([\t;,])", "\n".join(lines), re.MULTILINE)
        return max("\t,;", key=after_ids.count)
    tabbed = sum(bool(re.match(r"\S+\t", line)) for line in lines)
    needed = max(2, len(lines) - 1) if source.is_member else max(1, len(lines) / 2)
    return "\t" if tabbed >= needed else None


def _header_roles(cells: list[str]) -> Mapping[str, int]:
    roles = find_roles([cell[:40] for cell in cells], DOCUMENT_ROLES)
    return roles if "id" in roles and len(roles) > 1 else {}


def _read_table(
    source: InputFile, delimiter: str, wanted: Callable[[str], bool]
) -> Iterator[Document]:
    rows = _split_rows(source, delimiter)
    opening = list(islice(rows, _HEADER_WITHIN))
    start = next((n for n, (_, cells) in enumerate(opening) if _header_roles(cells)), None)
    if start is None:  # Lone cells above the first row are titles.
        start = next((n for n, (_, cells) in enumerate(opening) if any(cells[1:])), 0)
    first = opening[start][1] if opening else []
    width = max(2, len(first))
    named = _header_roles(first)
    roles = named or _LAYOUTS[min(width, 4)]
    rows = chain(opening[start + bool(named) :], rows)
    for line, cells in rows:
        if delimiter == "\t" and len(cells) > width:
            cells[width - 1 :] = ["\t".join(cells[width - 1 :])]
        if len(cells) != width:
            problem = f"found {count_of(len(cells), 'field')} where {width} are expected."
            raise source.error(f"{problem} {_ADVICE}", line)
        id_ = cells[roles["id"]].strip()
        if " " in id_:
            raise source.error(
                f"the id is {shorten(id_)!r}, which is not one word. {_ADVICE}", line
            )
        if not id_ or wanted(id_):
            yield _document(source, line, cells, roles)


def _split_rows(source: InputFile, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    is_quoted = peek_text(source).startswith('"')
    lines = read_lines(source, limits.DOCUMENT_BYTES)
    if delimiter != "\t" or is_quoted:
        return read_csv(source, lines, delimiter)
    numbered = enumerate(lines, 1)
    return ((n, line.rstrip("\r\n").split("\t")) for n, line in numbered if not line.isspace())


def _document(source: InputFile, line: int, cells: list[str], roles: Mapping[str, int]) -> Document:
    fields = {role: cells[place].strip() for role, place in roles.items()}
    if not fields["id"]:
        raise source.error("this document has no id. Give it one.", line)
    page = fields.get("html", "")
    return Document(
        fields["id"], fields.get("title", ""), page or fields.get("text", ""), bool(page)
    )
