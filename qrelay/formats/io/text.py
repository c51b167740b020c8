"""Read a file as text, in chunks of bounded size."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from qrelay.formats.io import limits
from qrelay.formats.io.encodings import convert_to_utf8
from qrelay.formats.io.files import InputFile

# Small enough that the arrays made from it stay in the CPU cache.
_CHUNK_BYTES = limits.MB // 2
_UNSTORABLE = re.compile("[\x00\ud800-\udfff\ufeff]")
_ENTITY = re.compile(r"&#?\w{1,30};")


def clean_text(text: str) -> str:
    """Repair mojibake, and remove what cannot be stored: NULs and lone surrogates."""
    if text.isascii():
        return text.replace("\x00", "")
    import ftfy

    return clean_id(ftfy.fix_encoding(text))


def clean_id(text: str) -> str:
    """Remove only what cannot be stored, since an id must stay as other files spell it."""
    return _UNSTORABLE.sub("", text)


def peek_text(file: InputFile) -> str:
    """Return the start of a file as text without consuming it, for detecting its format."""
    return b"".join(convert_to_utf8([file.stream.peek(4096)[:4096]])).decode().lstrip()


def is_binary(head: str) -> bool:
    return head.startswith("%PDF-") or head.count("\x00") > 1 + len(head) // 500


def read_bytes(file: InputFile, max_bytes: int) -> bytes:
    """Read a whole file as it is, for content that is not text or that declares its encoding."""
    return b"".join(_read_raw(file, max_bytes))


def read_chunks(file: InputFile, max_bytes: int | None = None) -> Iterator[bytes]:
    """Yield a file's text as valid UTF-8, in chunks of whole characters."""
    return convert_to_utf8(_read_raw(file, max_bytes))


def read_growing(
    file: InputFile, buffered: Callable[[], int], max_bytes: int | None = None, *, raw: bool = False
) -> Iterator[bytes]:
    """Yield chunks that are at least as long as the caller's unparsed buffer.

    The caller rescans its buffer after each chunk, so this keeps the time for a long record linear,
    not quadratic. With `raw`, the bytes are not converted to UTF-8.
    """
    chunks = (_read_raw if raw else read_chunks)(file, max_bytes)
    for chunk in chunks:
        yield b"".join([chunk, *islice(chunks, buffered() // _CHUNK_BYTES)])


def read_blocks(
    file: InputFile, max_line_bytes: int = limits.LINE_BYTES, max_bytes: int | None = None
) -> Iterator[bytes]:
    """Yield blocks of whole lines in UTF-8, each block ending in a line feed."""
    head = peek_text(file)
    if is_binary(head):
        raise file.error("is not a text file. Save it as UTF-8 text.")
    ends_with_cr = "\r" in head and "\n" not in head
    pending: list[bytes | memoryview] = []
    for chunk in read_chunks(file, max_bytes):
        chunk = chunk.replace(b"\r", b"\n") if ends_with_cr else chunk
        end = chunk.rfind(b"\n") + 1
        if sum(map(len, pending)) + (chunk.find(b"\n") if end else len(chunk)) > max_line_bytes:
            raise file.size_error("line", max_line_bytes)
        if end:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending = []
        pending.append(chunk[end:])
    if any(pending):
        yield b"".join([*pending, b"\n"])


def read_lines(
    file: InputFile, max_line_bytes: int = limits.LINE_BYTES, max_bytes: int | None = None
) -> Iterator[str]:
    """Yield lines with their endings."""
    for block in read_blocks(file, max_line_bytes, max_bytes):
        yield from map(bytes.decode, io.BytesIO(block))


def _read_raw(file: InputFile, max_bytes: int | None) -> Iterator[bytes]:
    size = 0
    while chunk := file.stream.read(_CHUNK_BYTES):
        size += len(chunk)
        if max_bytes and size > max_bytes:
            raise file.error(f"is larger than {max_bytes // limits.MB:,} MB, which is the limit.")
        yield chunk


def unescape(text: str) -> str:
    """Replace HTML entities, but only those that end in a semicolon: `R&D` and `a&notb` stay."""
    import html

    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
