"""Store the text of pooled documents while streaming through a corpus."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from judging.database.bulk import BATCH_BYTES, BATCH_ROWS, in_batches, insert_new_rows, short_write
from judging.imports.progress import with_progress
from judging.models import Document, Import
from qrelay.data import documents as library
from qrelay.errors import InputError
from qrelay.formats import read_documents
from qrelay.wording import count_of, name_some

# In batches.
WINDOW = 40


class DocumentRow(NamedTuple):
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
    """Store the wanted documents that the files hold. Return the ids that were not found."""
    digests: dict[str, int] = {}
    found = with_progress(batch, "Finding documents", read_documents(paths, wanted), len(wanted))
    for some in in_batches(nearly_sorted(new_rows(batch, found, digests)), size_of):
        with short_write():
            # Text that assessors may have seen is never replaced.
            insert_new_rows(Document, DocumentRow._fields, some)
    if paths:
        batch.note("Documents", f"Found the text of {count_of(len(digests), 'pooled document')}.")
    return wanted - digests.keys()


def nearly_sorted(rows: Iterable[DocumentRow]) -> Iterator[DocumentRow]:
    """Sort rows within large windows, so that each batch touches few pages of the index."""
    for window in in_batches(rows, size_of, WINDOW * BATCH_ROWS, WINDOW * BATCH_BYTES):
        yield from sorted(window)


def size_of(row: DocumentRow) -> int:
    return len(row.text)


def new_rows(
    batch: Import, documents: Iterable[library.Document], digests: dict[str, int]
) -> Iterator[DocumentRow]:
    """Yield a row for each document with text, and refuse an id that has two texts."""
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
            yield DocumentRow(batch.campaign_id, document.id, digest, document.is_html, title, text)
        elif digests[document.id] != digest:
            raise InputError(
                f"Document {document.id} is given twice, with different texts. Keep one of them."
            )
