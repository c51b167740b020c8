"""Documents, the fields of their records, and their text without markup."""

import html
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Literal, NamedTuple, Self

# "media" is a field that names images or PDFs.
FieldRole = Literal["id", "title", "text", "media", "shown", "hidden"]

_BLOCK_TAG = re.compile(
    r"<(?=/?(?:address|article|aside|blockquote|body|br|d[dlt]|div|footer|h[1-6r]|header|li|nav"
    r"|option|p|pre|section|t[dhr]|table)\b)",
    re.IGNORECASE,
)
_FORMATTING = (
    "a|article|b|blockquote|br|center|code|d[dlt]|div|em|figcaption|figure|font|h[1-6r]|i|img|li"
    "|ol|p|pre|section|small|span|strong|su[bp]|table|tbody|t[dhr]|thead|u|ul"
)
_PAGE_START = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html|head|body)[\s>]", re.I)
_BLOCK_START = re.compile(r"\s*<(?:article|div|h[1-6]|ol|p|section|table|ul)[\s>]", re.I)
_END_TAG = re.compile(rf"</(?:{_FORMATTING})>|<br\s*/?>", re.I)
_OTHER_TAG = re.compile(rf"<(?!(?:{_FORMATTING})(?:\s[^<>]*|/)?>)[a-z]", re.I)
_CONTAINERS = re.compile(
    r"(?:(?:_source|attributes|data|doc|document|fields|item|meta|metadata|payload|product"
    r"|properties|source)\.)+",
    re.IGNORECASE,
)


class Field(NamedTuple):
    """A field of a record, and the part that it plays in the document."""

    name: str
    value: str
    role: FieldRole

    @property
    def label(self) -> str:
        """The name as assessors read it."""
        words = " ".join(re.split(r"[_.\s]+", strip_container(self.name))).strip()
        return words[:1].upper() + words[1:]

    @property
    def plain_value(self) -> str:
        return strip_markup(_as_markup(self.value)) if is_markup(self.value) else self.value


class Document(NamedTuple):
    """A document as it was read from a file."""

    id: str
    title: str
    # The raw page when `is_html`.
    text: str
    is_html: bool = False
    # Every field that has a value, if the document is a record. Title and text are among them.
    fields: tuple[Field, ...] = ()
    # The file that holds the record, from which the names of its images and PDFs are resolved.
    origin: PurePosixPath | None = None
    # The bytes of a document that is itself an image or a PDF.
    content: bytes | None = None

    @classmethod
    def from_fields(
        cls, id_: str, fields: Iterable[Field], origin: PurePosixPath | None = None
    ) -> Self:
        """Build a document whose title and text are the fields that have those roles."""
        fields = tuple(fields)
        titles, parts = [], []
        for field in fields:
            if field.role == "title":
                titles.append(field.plain_value)
            elif field.role == "text":
                parts.append(field.value)
        text = "\n\n".join(parts)
        if is_html := "<" in text and any(map(is_markup, parts)):
            text = "\n\n".join(map(_as_markup, parts))
        return cls(id_, " ".join(titles), text, is_html, fields, origin)

    def with_roles(self, roles: Mapping[str, FieldRole]) -> Self:
        """Give the named fields other roles."""
        if not roles or has_roles(self.fields, roles):
            return self
        fields = (
            field if field.role == "id" else field._replace(role=roles.get(field.name, field.role))
            for field in self.fields
        )
        changed = self.from_fields(self.id, fields, self.origin)
        return changed._replace(is_html=self.is_html) if changed.text == self.text else changed

    @property
    def details(self) -> list[Field]:
        """The fields that are shown under their names, unless they repeat the title or the text."""
        shown = (field for field in self.fields if field.role == "shown")
        return [field for field in shown if field.value not in (self.title, self.text)]

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to show."""
        return not (self.title or self.text or self.content) and not any(
            field.role in ("shown", "media") for field in self.fields
        )

    @property
    def shown_text(self) -> str:
        """The title, the text and the other fields that are shown, without markup."""
        text = strip_markup(self.text) if self.is_html else self.text
        details = [f"{field.label}: {field.plain_value}" for field in self.details]
        return "\n".join(part for part in (self.title, text, *details) if part)


def has_roles(fields: Iterable[Field], roles: Mapping[str, FieldRole]) -> bool:
    return all(roles.get(name, role) == role for name, _, role in fields)


def strip_container(name: str) -> str:
    """Drop the steps of a path that only wrap a record, as `_source` does in `_source.title`."""
    return name[match.end() :] if (match := _CONTAINERS.match(name)) else name


def _as_markup(text: str) -> str:
    """Give a field as HTML that keeps its lines, unless it has block elements of its own."""
    if not is_markup(text):
        text = html.escape(text)
    elif _BLOCK_TAG.search(text) or _PAGE_START.match(text):
        return text
    return "".join(f"<p>{line}</p>" for line in text.split("\n"))


def is_markup(text: str) -> bool:
    """Say whether a field holds HTML. Prose about HTML or code, which would lose words, is not."""
    if "<" not in text:
        return False
    if _PAGE_START.match(text):
        return True
    return bool(_END_TAG.search(text) and (_BLOCK_START.match(text) or not _OTHER_TAG.search(text)))


def strip_markup(page: str) -> str:
    """Extract an HTML page's visible text, with a line for each block element."""
    from qrelay.data.web_pages import parse_web_page

    text = parse_web_page(_BLOCK_TAG.sub("\n<", page)).body.text()
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))
