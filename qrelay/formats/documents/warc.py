"""Read documents from WARC files, including crawls with broken headers and wrong lengths."""

import io
import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from qrelay.data.documents import Document
from qrelay.formats.documents.pages import parse_page
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.wording import count_of, name_some

_VERSION = rb"WARC/\d\.\d{1,2}\r?\n"
_RECORD_START = re.compile(_VERSION)
_RECORD_END = re.compile(rb"[\r\n]+(?:%b|\Z)" % _VERSION)
# The end of a record, and then a version line that is damaged or missing.
_DAMAGED_VERSION = re.compile(rb"(?:\r?\n){2,}((?:[^\n:]{1,20}\n)?)(?=WARC-Type:)")
# A URL in ClueWeb09 can hold line feeds, so a blank line ends the header only after its length.
_HEADER_END = re.compile(rb"^Content-Length:.*?\n\r?\n|\n\r?\n(?=HTTP/)", re.I | re.M | re.S)
_HEADER_LINE = re.compile(r"^([\w-]+):(.*)", re.MULTILINE)
_HEADER_BYTES = 2**16
_LOOKAHEAD = 64


class _Record(NamedTuple):
    # By name in lower case. Empty if the header has no end.
    headers: dict[str, str]
    # None if it is over the limit.
    block: bytes | None
    has_right_length: bool = False
    is_cut_short: bool = False


def read_warc(
    file: InputFile, wanted: Container[str], warn: Callable[[str], None]
) -> Iterator[Document]:
    repaired, skipped = [], []
    for number, record in enumerate(_RecordSplitter(file), 1):
        id_, kind = _get_id(record.headers), record.headers.get("warc-type", "response")
        if kind not in ("response", "conversion", "resource"):
            continue
        if not id_ or record.is_cut_short:
            skipped.append(id_ or f"number {number:,}")
        elif id_ in wanted and (kind != "resource" or "warc-trec-id" in record.headers):
            if not record.has_right_length:
                repaired.append(id_)
            yield _parse_block(file, id_, record)
    if repaired:
        warn(
            f"{file.name}: the Content-Length is wrong in {count_of(len(repaired), 'record')} "
            f"({name_some(repaired)}). Each was read up to the next record."
        )
    if skipped:
        warn(
            f"{file.name}: skipped {count_of(len(skipped), 'record')} with a malformed header or "
            f"cut short ({name_some(skipped)})."
        )


class _RecordSplitter:
    """Splits a file by its records' lengths or, where one is wrong, at the next version line."""

    def __init__(self, file: InputFile) -> None:
        self._stream = file.stream
        self._buffer = bytearray()

    def __iter__(self) -> Iterator[_Record]:
        while self._fill(_HEADER_BYTES):
            start = _RECORD_START.search(self._buffer)
            del self._buffer[: start.end() if start else 0]
            self._fill(_HEADER_BYTES)
            yield self._take_record()

    def _take_record(self) -> _Record:
        following = _RECORD_START.search(self._buffer, 0, _HEADER_BYTES)
        end = _HEADER_END.search(self._buffer, 0, following.start() if following else _HEADER_BYTES)
        if not end:
            return _Record({}, self._take_to_next_record())
        lines = _HEADER_LINE.findall(self._take(end.end()).decode(errors="replace"))
        headers = {name.lower(): value.strip() for name, value in lines}
        declared = headers.get("content-length", "")
        length = int(declared) if re.fullmatch(r"[0-9]{1,15}", declared) else 0
        if length <= limits.DOCUMENT_BYTES:
            size = self._fill(length + _LOOKAHEAD)
            if size == length or self._ends_record(length):
                block = self._take(length)
                self._take_to_next_record()
                return _Record(headers, block, has_right_length=True)
        rest = self._take_to_next_record()
        is_short = rest is not None and len(rest) < length and not re.search(rb"\n\r?\n\Z", rest)
        return _Record(headers, rest, is_cut_short=is_short)

    def _ends_record(self, position: int) -> bool:
        """Return whether another record follows here, mending its version line if need be."""
        if _RECORD_END.match(self._buffer, position):
            return True
        if damaged := _DAMAGED_VERSION.match(self._buffer, position):
            self._buffer[slice(*damaged.span(1))] = b"WARC/1.0\n"
        return bool(damaged)

    def _take_to_next_record(self) -> bytes | None:
        """Take all up to the next version line. Give None if that is too much for a document."""
        searched, fits = 0, True
        while not (start := _RECORD_START.search(self._buffer, max(0, searched - _LOOKAHEAD))):
            if len(self._buffer) > limits.DOCUMENT_BYTES:
                del self._buffer[:-_LOOKAHEAD]
                fits = False
            searched = len(self._buffer)
            if self._fill(searched + 1) == searched:
                break
        block = self._take(start.start() if start else len(self._buffer))
        return block if fits else None

    def _fill(self, size: int) -> int:
        """Buffer at least `size` bytes if the file has them. Return how many are buffered."""
        while len(self._buffer) < size and (chunk := self._stream.read(limits.MB)):
            self._buffer += chunk
        return len(self._buffer)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken


def _parse_block(file: InputFile, id_: str, record: _Record) -> Document:
    from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader

    if record.block is None:
        raise file.size_error("document", limits.DOCUMENT_BYTES)
    block = record.block.lstrip(b"\r\n")
    stream, content_type, http = io.BytesIO(block), record.headers.get("content-type", ""), None
    if block.startswith(b"HTTP/"):
        http = ArcWarcRecordLoader(verify_http=False).http_parser.parse(stream)
        content_type = http.get_header("Content-Type", "")
    # This undoes HTTP's chunking and compression.
    response = ArcWarcRecord("warc", "response", None, stream, http, content_type, len(block))
    page = response.content_stream().read(limits.DOCUMENT_BYTES + 1)
    if len(page) > limits.DOCUMENT_BYTES:
        raise file.size_error("document", limits.DOCUMENT_BYTES)
    return parse_page(id_, page, content_type)


def _get_id(headers: dict[str, str]) -> str:
    """Return a record's WARC-TREC-ID, or its URL for crawls from outside TREC."""
    url = headers.get("warc-target-uri", "").strip("<>").replace(" ", "%20")
    return headers.get("warc-trec-id") or url or headers.get("warc-record-id", "")
