"""The names and URLs of images and PDFs in a record's fields."""

import posixpath
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from qrelay.data.documents import Document, Field
from qrelay.formats.media.pages import MEDIA_PER_FIELD, SUFFIXES

_SUFFIX = "|".join(map(re.escape, SUFFIXES))
_NAMES_MEDIA = re.compile(rf"[^\n]{{1,500}}(?:{_SUFFIX})(?:[?#]\S*)?(?:\n|\W*\Z)", re.I)
_INLINE = re.compile(r"data:[\w/.+-]{1,40};base64,")
# Commas and semicolons also occur inside names and URLs.
_SEPARATOR = re.compile(
    rf"[\n|]|[,;]\s*(?=https?://)|(?:{'|'.join(f'(?<={re.escape(s)})' for s in SUFFIXES)})"
    r"[,;]\s*",
    re.IGNORECASE,
)


class Reference(NamedTuple):
    """A path or URL as a record gives it, and the file that holds the record."""

    source: str
    origin: PurePosixPath | None = None

    @property
    def is_url(self) -> bool:
        return is_url(self.source)

    @property
    def is_inline(self) -> bool:
        return is_inline(self.source)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.source.replace("\\", "/"))

    @property
    def resolved(self) -> PurePosixPath:
        """The path, taken from the folder or archive of its record."""
        folder = self.origin.parent if self.origin else ""
        return PurePosixPath(posixpath.normpath(folder / self.path))


def is_url(value: str) -> bool:
    return value[:8].lower().startswith(("http://", "https://"))


def is_inline(value: str) -> bool:
    return bool(_INLINE.match(value))


def names_media(value: str) -> bool:
    """Say whether a value looks like the name of an image or a PDF, or like a list of them."""
    return is_inline(value) or bool(_NAMES_MEDIA.match(value))


def list_references(document: Document) -> list[tuple[Field, Reference]]:
    """List what a record names. Hidden images count too, since they can be shown later."""
    return [
        (field, Reference(source, document.origin))
        for field in document.fields
        if field.role == "media" or (field.role == "hidden" and names_media(field.value))
        for source in _split_sources(field.value)
        # A hidden PDF is usually the source of many passages, and is slow to convert.
        if field.role == "media" or not source.lower().endswith(".pdf")
    ]


def _split_sources(value: str) -> list[str]:
    """Split a field that lists several files, also as a table holds a list: ['a.jpg', 'b.jpg']."""
    if is_inline(value):
        return value.split("\n")[:MEDIA_PER_FIELD]
    is_list = value.startswith(("['", '["'))
    sources = re.split(r"""['"], ?['"]""", value[2:-2]) if is_list else _SEPARATOR.split(value)
    return [*dict.fromkeys(filter(None, map(str.strip, sources)))][:MEDIA_PER_FIELD]
