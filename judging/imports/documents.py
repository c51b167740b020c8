"""Storing the text of pooled documents as a corpus streams past."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from judging.database.bulk import BATCH_BYTES, BATCH_ROWS, in_batches, insert_new_rows, short_write
from judging.imports.progress import tracked
from judging.models import Document, Import
from qrelay.data import documents as library
from qrelay.errors import InputError
from qrelay.formats import read_documents
from qrelay.wording import count_of, name_some

# In batches.
WINDOW = 40


class Row(NamedTuple):
    campaign_id: int
    key: str
    digest: int
    is_html: bool
    title: str
    text: str


class MissingDocumentsError(InputError):
    def __init__(self, missing: set[str]) -> None:
        super().__init__(
            f"There is no text for {count_of(len(missing), 'pooled document')} "
            f"({name_some(sorted(missing))}). Supply them, or choose to leave them out of the pool."
        )


def store_documents(batch: Import, paths: list[Path], wanted: set[str]) -> set[str]:
    """Returns the wanted ids that have no text."""
    digests: dict[str, int] = {}
    found = tracked(batch, "Finding documents", read_documents(paths, wanted), len(wanted))
    for some in in_batches(nearly_sorted(new_rows(batch, found, digests)), size_of):
        with short_write():
            # Text that assessors may have seen is never replaced.
            insert_new_rows(Document, Row._fields, some)
    if paths:
        batch.note("Documents", f"Found the text of {count_of(len(digests), 'pooled document')}.")
    return wanted - digests.keys()


def nearly_sorted(rows: Iterable[Row]) -> Iterator[Row]:
    """Neighbouring ids share pages of the index, so a batch of them rewrites far fewer."""
    for window in in_batches(rows, size_of, WINDOW * BATCH_ROWS, WINDOW * BATCH_BYTES):
        yield from sorted(window)


def size_of(row: Row) -> int:
    return len(row.text)


def new_rows(
    batch: Import, documents: Iterable[library.Document], digests: dict[str, int]
) -> Iterator[Row]:
    for document in documents:
        # PostgreSQL cannot store a NUL.
        title, text = (part.replace("\0", "").strip() for part in (document.title, document.text))
        if not (title or text):
            continue
        digest = int.from_bytes(
            blake2b(f"{title}\0{text}".encode(), digest_size=8).digest(), signed=True
        )
        if document.id not in digests:
            digests[document.id] = digest
            yield Row(batch.campaign_id, document.id, digest, document.is_html, title, text)
        elif digests[document.id] != digest:
            raise InputError(
                f"Document {document.id} is given twice, with different texts. Keep one of them."
            )
