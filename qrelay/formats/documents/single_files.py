"""Read files that are one document each: text, web pages, images and PDFs."""

from collections.abc import Container, Iterator
from pathlib import PurePosixPath

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import parse_page
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.text import is_binary, peek_text, read_bytes, read_lines
from qrelay.formats.media.pages import MEDIA_BYTES, SUFFIXES

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
TEXT_SUFFIXES = (".txt", ".text", ".md")
_FOLDERS_IN_ID = 4


def get_suffix(file: InputFile) -> str:
    return PurePosixPath(file.file_name).suffix.lower()


def find_file_id(file: InputFile, wanted: Container[str]) -> str | None:
    """Find the wanted id among a file's names: with or without its extension, and its folders."""
    name, suffix = file.file_name, get_suffix(file)
    stem = name[: -len(suffix)] if suffix in HTML_SUFFIXES + TEXT_SUFFIXES + SUFFIXES else name
    folders = file.path.parent.parts
    ids = (
        "/".join([*folders[len(folders) - depth :], last])
        for depth in range(min(len(folders), _FOLDERS_IN_ID) + 1)
        for last in (stem, name)
    )
    return next((id_ for id_ in ids if id_ in wanted), None)


def read_text_file(file: InputFile, wanted: Container[str]) -> Iterator[Document]:
    id_ = find_file_id(file, wanted)
    if not id_ or is_binary(peek_text(file)):
        return
    if get_suffix(file) in TEXT_SUFFIXES:
        lines = read_lines(file, limits.DOCUMENT_BYTES, limits.DOCUMENT_BYTES)
        yield Document(id_, "", "".join(lines).strip())
    else:
        page = parse_page(id_, read_bytes(file, limits.DOCUMENT_BYTES))
        yield page._replace(is_html=page.is_html or get_suffix(file) in HTML_SUFFIXES)


def read_media_file(file: InputFile, id_: str) -> Document:
    """Read an image or a PDF. One byte past the limit is enough to report it later."""
    return Document(id_, "", "", content=file.stream.read(MEDIA_BYTES + 1))
