"""Convert a file's bytes to UTF-8: the one place where an undeclared encoding is decided."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

# Windows-1252, and the usual encodings of the scripts that it lacks.
_LEGACY_ENCODINGS = (
    *("cp1252", "cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "iso-8859-6", "cp874"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_SAMPLE_BYTES = 2**16
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# What a UTF-8 decoder makes of bytes above 127 that it can read, and of those that it cannot.
_VALID, _STRAY = re.compile("[^\x00-\x7f\udc80-\udcff]"), re.compile("[\udc80-\udcff]")
# Windows-1252 has such a byte here and there. In other scripts, whole words consist of them.
_LEGACY_WORD = re.compile("(?:[\udc80-\udcff][@-~]?){4}")
_STRAY_BYTES = "qrelay-windows-1252"


def _read_stray_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Real files mix UTF-8 with Windows-1252, so a byte of the one must not spoil text in the other.
codecs.register_error(_STRAY_BYTES, _read_stray_bytes)


def convert_to_utf8(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield a file as valid UTF-8 with no byte-order mark. ASCII passes through untouched."""
    unread = iter(chunks)
    for chunk in unread:
        if not chunk.isascii():
            break
        yield chunk
    else:
        return
    from w3lib.encoding import read_bom

    head = chunk + next(unread, b"")
    encoding, mark = read_bom(head)
    decoder = codecs.getincrementaldecoder(encoding or _detect_encoding(head))(_STRAY_BYTES)
    for chunk in chain([head.removeprefix(mark or b"")], unread):
        yield decoder.decode(chunk).encode()
    yield decoder.decode(b"", final=True).encode()


def decode(data: bytes) -> str:
    """Decode the whole content of a file."""
    return b"".join(convert_to_utf8([data])).decode()


def _detect_encoding(head: bytes) -> str:
    """Name the encoding of some bytes that are not all ASCII. UTF-8 includes Windows-1252."""
    start = match.start() if (match := _NOT_ASCII.search(head)) else 0
    sample = head[start : start + _SAMPLE_BYTES]
    text = sample.decode(errors="surrogateescape")
    stray, valid = len(_STRAY.findall(text)), len(_VALID.findall(text))
    if valid >= stray or not _LEGACY_WORD.search(text):
        return "utf-8"
    import chardet

    found = chardet.detect(sample, include_encodings=_LEGACY_ENCODINGS)["encoding"]
    return "utf-8" if not found or codecs.lookup(found).name == "cp1252" else found
