"""Read a source as text, in pieces of bounded size."""

import codecs
import html
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile

# Small enough that the arrays made from it stay in the cache.
_CHUNK = limits.MB // 2
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff\ufeff]")


def decode(data: bytes) -> str:
    if data.isascii():  # Spares most commands the time that ftfy takes to import.
        return data.decode()
    import ftfy

    return ftfy.guess_bytes(b"\n" + data)[0][1:]


def mend(text: str) -> str:
    """Make text fit to show and to store: no mojibake, NUL or half of a surrogate pair."""
    if text.isascii():
        return text.replace("\x00", "")
    import ftfy

    return _UNSTORABLE.sub("", ftfy.fix_encoding(text))


def peek_text(source: InputFile) -> str:
    """The start of the source, to tell its format by, without consuming it."""
    head = source.stream.peek(4096)[:4096]
    return head.decode("utf-16" if head.startswith(_UTF_16) else "utf-8-sig", "replace").lstrip()


def is_binary(head: str) -> bool:
    return head.count("\x00") > 1 + len(head) // 500


def read_chunks(source: InputFile, most: int | None = None) -> Iterator[bytes]:
    """The source's bytes without a byte-order mark. UTF-16 comes as UTF-8."""
    size = 0
    for chunk in _read_unmarked(source):
        size += len(chunk)
        if most and size > most:
            raise source.error(f"is larger than {most // limits.MB:,} MB, which is the limit.")
        yield chunk


def read_growing(
    source: InputFile, held: Callable[[], int], most: int | None = None
) -> Iterator[bytes]:
    """Chunks at least as long as what the caller still holds, which it must scan again each time.

    So a long record takes linear time, not quadratic.
    """
    chunks = read_chunks(source, most)
    for chunk in chunks:
        yield b"".join([chunk, *islice(chunks, held() // _CHUNK)])


def read_blocks(
    source: InputFile, longest_line: int = limits.LINE_BYTES, most: int | None = None
) -> Iterator[bytes]:
    """Whole lines, many at a time, each ending in a line feed."""
    head = peek_text(source)
    if is_binary(head):
        raise source.error("is not a text file. Save it as UTF-8 text.")
    ends_with_cr = "\r" in head and "\n" not in head
    pending: list[bytes | memoryview] = []
    for chunk in read_chunks(source, most):
        chunk = chunk.replace(b"\r", b"\n") if ends_with_cr else chunk
        end = chunk.rfind(b"\n") + 1
        if sum(map(len, pending)) + (chunk.find(b"\n") if end else len(chunk)) > longest_line:
            raise source.size_error("line", longest_line)
        if end:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending = []
        pending.append(chunk[end:])
    if any(pending):
        yield b"".join([*pending, b"\n"])


def read_lines(
    source: InputFile, longest_line: int = limits.LINE_BYTES, most: int | None = None
) -> Iterator[str]:
    """Lines with their ends, each decoded alone, since real files mix encodings."""
    for block in read_blocks(source, longest_line, most):
        yield from map(decode, io.BytesIO(block))


def _read_unmarked(source: InputFile) -> Iterator[bytes]:
    stream = source.stream
    if stream.peek(2).startswith(_UTF_16):
        chunks = iter(lambda: stream.read(_CHUNK), b"")
        yield from map(str.encode, codecs.iterdecode(chunks, "utf-16", "replace"))
        return
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    yield from iter(lambda: stream.read(_CHUNK), b"")


_ENTITY = re.compile(r"&#?\w{1,30};")


def unescape(text: str) -> str:
    """Only entities that end in a semicolon: `R&D` and `a&notb` are text."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
