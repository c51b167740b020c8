"""Read a file as text, in chunks of bounded size."""

import codecs
import html
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile

# Small enough that the arrays made from it stay in the CPU cache.
_CHUNK_BYTES = limits.MB // 2
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff\ufeff]")


def decode(data: bytes) -> str:
    """Decode bytes whose encoding is not declared."""
    if data.isascii():  # Spares most commands the time that ftfy takes to import.
        return data.decode()
    import ftfy

    return ftfy.guess_bytes(b"\n" + data)[0][1:]


def clean_text(text: str) -> str:
    """Repair mojibake, and remove what cannot be stored: NULs and lone surrogates."""
    if text.isascii():
        return text.replace("\x00", "")
    import ftfy

    return _UNSTORABLE.sub("", ftfy.fix_encoding(text))


def peek_text(file: InputFile) -> str:
    """Return the start of a file as text without consuming it, for detecting its format."""
    head = file.stream.peek(4096)[:4096]
    return head.decode("utf-16" if head.startswith(_UTF_16) else "utf-8-sig", "replace").lstrip()


def is_binary(head: str) -> bool:
    return head.count("\x00") > 1 + len(head) // 500


def read_bytes(file: InputFile, max_bytes: int) -> bytes:
    """Read a whole file as it is, for content that is not text or that declares its encoding."""
    content = file.stream.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise file.error(f"is larger than {max_bytes // limits.MB:,} MB, which is the limit.")
    return content


def read_chunks(file: InputFile, max_bytes: int | None = None) -> Iterator[bytes]:
    """Yield a file's bytes without a byte-order mark, converting UTF-16 to UTF-8."""
    size = 0
    for chunk in _read_without_bom(file):
        size += len(chunk)
        if max_bytes and size > max_bytes:
            raise file.error(f"is larger than {max_bytes // limits.MB:,} MB, which is the limit.")
        yield chunk


def read_growing(
    file: InputFile, buffered: Callable[[], int], max_bytes: int | None = None
) -> Iterator[bytes]:
    """Yield chunks that are at least as long as the caller's unparsed buffer.

    The caller rescans its buffer after each chunk, so this keeps the time for a long record linear,
    not quadratic.
    """
    chunks = read_chunks(file, max_bytes)
    for chunk in chunks:
        yield b"".join([chunk, *islice(chunks, buffered() // _CHUNK_BYTES)])


def read_blocks(
    file: InputFile, max_line_bytes: int = limits.LINE_BYTES, max_bytes: int | None = None
) -> Iterator[bytes]:
    """Yield blocks of whole lines, each block ending in a line feed."""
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
    """Yield lines with their endings, each decoded separately, since real files mix encodings."""
    for block in read_blocks(file, max_line_bytes, max_bytes):
        yield from map(decode, io.BytesIO(block))


def _read_without_bom(file: InputFile) -> Iterator[bytes]:
    stream = file.stream
    if stream.peek(2).startswith(_UTF_16):
        chunks = iter(lambda: stream.read(_CHUNK_BYTES), b"")
        yield from map(str.encode, codecs.iterdecode(chunks, "utf-16", "replace"))
        return
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    yield from iter(lambda: stream.read(_CHUNK_BYTES), b"")


_ENTITY = re.compile(r"&#?\w{1,30};")


def unescape(text: str) -> str:
    """Replace HTML entities, but only those that end in a semicolon: `R&D` and `a&notb` stay."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
