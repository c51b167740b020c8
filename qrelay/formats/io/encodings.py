"""Convert a file's bytes to UTF-8: the one place where an undeclared encoding is decided."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

# With only an accent or two to go by, chardet names an encoding almost at random.
_MIN_CONFIDENCE = 0.1
# Lines of ASCII tell no encodings apart, and a lone à is as good a word in Windows-1251.
_NO_EVIDENCE = re.compile(rb"(?m)(?:^[^\n\x80-\xff]*+(?:\n|\Z))+|(?<!\S)[\x80-\xff](?!\S)")


def _read_as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Real files mix UTF-8 with Windows-1252, and a byte of the one must not spoil ids in the other.
codecs.register_error("windows-1252", _read_as_windows_1252)


def convert_to_utf8(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield a file as valid UTF-8 with no byte-order mark. ASCII passes through untouched."""
    unread = iter(chunks)
    for chunk in unread:
        if chunk.isascii():
            yield chunk
            continue
        head = chunk + next(unread, b"")
        decoded = codecs.iterdecode(chain([head], unread), _detect_encoding(head), "windows-1252")
        yield from map(str.encode, decoded)


def _detect_encoding(head: bytes) -> str:
    from chardet import EncodingEra, detect

    found = detect(
        _NO_EVIDENCE.sub(b" ", head),
        max_bytes=len(head),
        encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO,
        # The Latin parts of ISO 8859 are too like the Windows encodings to be told from them.
        exclude_encodings=[f"iso8859-{part}" for part in (1, 2, 3, 4, 9, 10, 13, 14, 15, 16)],
    )
    is_other = found["confidence"] >= _MIN_CONFIDENCE and found["encoding"] != "Windows-1252"
    return (is_other and found["encoding"]) or "utf-8"
