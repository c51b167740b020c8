"""Convert between the library's documents and their rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b

from pydantic import TypeAdapter

from judging.models import Attachment, Document
from qrelay.data import documents as library
from qrelay.data.documents import Field
from qrelay.formats.media.references import is_inline

# An inline image is stored as an image, and not in its field as well.
INLINE_LENGTH = 60
MEDIA = TypeAdapter(list[Attachment])


def pack_fields(document: library.Document) -> list[Field]:
    """List the fields to store, with no value for one that repeats a column of the row."""
    columns = {"id": document.id, "title": document.title, "text": document.text}
    return [
        Field(name, "" if value == columns.get(role) else abridge_inline(value), role)
        for name, value, role in document.fields
    ]


def abridge_inline(value: str) -> str:
    return value[:INLINE_LENGTH] if is_inline(value) else value


def load_document(stored: Document) -> library.Document:
    columns = {"id": stored.key, "title": stored.title, "text": stored.text}
    fields = (Field(name, value or columns[role], role) for name, value, role in stored.fields)
    return library.Document(stored.key, stored.title, stored.text, stored.is_html, tuple(fields))


def select_shown(fields: Iterable[Field], media: Iterable[Attachment]) -> list[Attachment]:
    """Select the images and PDFs that assessors see. One with a problem has no pages."""
    shown = {"", *(field.name for field in fields if field.role == "media")}
    return [replace(a, pages=()) if a.problem else a for a in media if a.field in shown]


def dump_media(media: list[Attachment]) -> str:
    return MEDIA.dump_json(media).decode() if media else "[]"


def is_lacking(fields: Iterable[Field], media: Sequence[Attachment]) -> bool:
    """Say whether an image or a PDF that should be shown is missing."""
    return bool(media) and any(attachment.problem for attachment in select_shown(fields, media))


def is_blank(document: library.Document, media: Sequence[Attachment]) -> bool:
    """Say whether a document has nothing that an assessor could judge."""
    if document.title or document.text or document.details:
        return False
    return not any(attachment.pages for attachment in select_shown(document.fields, media))


def compute_digest(document: library.Document, media: Sequence[Attachment] = ()) -> int:
    """Hash all that is shown of a document. Those with equal digests are duplicates."""
    parts = [document.title, document.text]
    parts += sorted(f"{field.label}\1{field.value}" for field in document.details)
    shown = select_shown(document.fields, media) if media else []
    parts += (f"{page.image}\2{page.text}" for attachment in shown for page in attachment.pages)
    # What is missing may be just what tells two documents apart.
    if not any(parts) or is_lacking(document.fields, shown):
        parts.append(document.id)
    return int.from_bytes(blake2b("\0".join(parts).encode(), digest_size=8).digest(), signed=True)


def read_shown_text(stored: Document) -> str:
    """Give all the text that assessors see, that of attached PDFs too, without markup."""
    attached = [each for each in select_shown(stored.fields, stored.media) if each.field]
    texts = [page.text for attachment in attached for page in attachment.pages if page.text]
    return "\n".join(filter(None, [load_document(stored).shown_text, *texts]))
