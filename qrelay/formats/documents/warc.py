"""Read documents from WARC files."""

from collections.abc import Callable, Iterator
from typing import Any

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import parse_page
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile


def read_warc(file: InputFile, wanted: Callable[[str], bool]) -> Iterator[Document]:
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(file.stream)
    # warcio prints this about a wrong length and goes on. The count of errors is checked instead.
    records.INC_RECORD = ""
    id_ = "the first"
    while record := _read_next_record(file, records, id_):
        id_ = _get_id(record.rec_headers)
        is_wanted = record.rec_type in ("response", "conversion") and wanted(id_)
        page = record.content_stream().read(limits.DOCUMENT_BYTES + 1) if is_wanted else b""
        if len(page) > limits.DOCUMENT_BYTES:
            raise file.size_error("document", limits.DOCUMENT_BYTES)
        records.read_to_end()
        if records.err_count or getattr(record.raw_stream, "limit", 0):
            raise file.error(f"record {id_} has the wrong Content-Length, or is cut short.")
        if is_wanted:
            headers = record.http_headers or record.rec_headers
            yield parse_page(id_, page, headers.get_header("Content-Type", ""))


def _read_next_record(file: InputFile, records: Iterator[Any], previous: str) -> Any:
    from warcio.exceptions import ArchiveLoadFailed

    try:
        return next(records, None)
    except (ArchiveLoadFailed, AttributeError, EOFError) as error:
        problem = f"cannot be read past record {previous}. Check its Content-Length."
        raise file.error(problem) from error


def _get_id(headers: Any) -> str:
    """Return a record's WARC-TREC-ID, or its URL for crawls from outside TREC."""
    names = ("WARC-TREC-ID", "WARC-Target-URI", "WARC-Record-ID")
    return next(filter(None, map(headers.get_header, names)), "").strip()
