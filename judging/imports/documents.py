"""Store pooled documents, with their fields and media, while streaming through a corpus."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from judging.database.bulk import BATCH_BYTES, BATCH_ROWS, in_batches, insert_new_rows, short_write
from judging.documents.attachments import MediaCopier
from judging.documents.catalogue import FieldCatalogue
from judging.documents.layout import apply_layout, read_chosen_roles
from judging.documents.storage import (
    compute_digest,
    dump_media,
    is_blank,
    is_lacking,
    load_document,
    pack_fields,
)
from judging.imports.progress import with_progress
from judging.imports.uploads import StagedFile
from judging.models import Attachment, Document, Import, Upload
from qrelay.data import documents as library
from qrelay.errors import InputError
from qrelay.formats.documents.reader import read_corpus
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.media.references import list_references
from qrelay.wording import count_of, name_some

# In batches.
WINDOW = 40
WARNINGS_SHOWN = 10


class DocumentRow(NamedTuple):
    campaign_id: int
    key: str
    upload_id: int
    digest: int
    is_html: bool
    title: str
    text: str
    # These two are JSON.
    fields: str
    media: str
    lacks_media: bool


class MissingDocumentsError(InputError):
    def __init__(self, missing: set[str]) -> None:
        super().__init__(
            f"There is no text for {count_of(len(missing), 'pooled document')} "
            f"({name_some(sorted(missing))}). Supply them, or choose to leave them out of the pool."
        )


def store_documents(batch: Import, files: Sequence[StagedFile], wanted: set[str]) -> set[str]:
    """Store the wanted documents that the files hold. Return the ids that were not found.

    Stored documents also get the media that they lack. A preview stores and copies nothing.
    """
    uploads = {file.path: file.upload for file in files}
    local = [path for path, upload in uploads.items() if upload.local_path]
    copier = MediaCopier(batch.campaign_id, list(uploads), local, batch.via == Import.Via.COMMAND)
    importer = DocumentImporter(batch, copier)
    found = importer.read({file.path: file.fields for file in files}, wanted)
    rows = (
        row
        for path, document, media in found
        for row in importer.build_row(uploads[path], document, media)
    )
    for some in in_batches(rows if batch.is_preview else nearly_sorted(rows), size_of):
        if not batch.is_preview:
            with short_write():
                insert_new_rows(Document, DocumentRow._fields, some)
    importer.finish()
    for upload in uploads.values():
        upload.summary = count_of(importer.counts[upload.pk], "document")
    return wanted - importer.digests.keys()


def nearly_sorted(rows: Iterable[DocumentRow]) -> Iterator[DocumentRow]:
    """Sort rows within large windows, so that each batch touches few pages of the index."""
    for window in in_batches(rows, size_of, WINDOW * BATCH_ROWS, WINDOW * BATCH_BYTES):
        yield from sorted(window)


def size_of(row: DocumentRow) -> int:
    return len(row.text) + len(row.fields) + len(row.media)


class DocumentImporter:
    """Turns the documents of one import into rows, and notes what it found."""

    def __init__(self, batch: Import, copier: MediaCopier) -> None:
        self.batch, self.copier = batch, copier
        self.roles = read_chosen_roles(batch.campaign_id)
        self.catalogue = FieldCatalogue(batch.campaign_id)
        self.digests: dict[str, int] = {}
        # How many documents each file gave, by its id.
        self.counts: Counter[int] = Counter()
        self.warnings: list[str] = []
        # The stored documents that lack media, as they were stored or as a file now gives them.
        lacking = batch.campaign.documents.filter(lacks_media=True)
        self.lacking = {stored.key: load_document(stored) for stored in lacking.defer("media")}

    def read(
        self, sources: dict[Path, FieldMapping | None], wanted: set[str]
    ) -> Iterator[tuple[Path, library.Document, list[Attachment]]]:
        """Yield each document with its source and media. Records that name media come last."""
        asked = wanted | self.lacking.keys() if self.lacking else wanted
        found = read_corpus(sources, asked, self.warnings.append)
        waiting = []
        for path, given in with_progress(self.batch, "Finding documents", found, len(asked)):
            document = given.with_roles(self.roles)
            if document.id not in wanted:
                self.renew_references(document)
            elif self.batch.is_preview:
                yield path, document, []
            elif list_references(document):
                waiting.append((path, document))
            else:
                yield path, document, self.copier.attach(document)
        if self.batch.is_preview:
            return
        watch = partial(with_progress, self.batch, "Copying images and PDFs")
        self.copier.copy([*(document for _, document in waiting), *self.lacking.values()], watch)
        for path, document in waiting:
            yield path, document, self.copier.attach(document)

    def build_row(
        self, upload: Upload, document: library.Document, media: list[Attachment]
    ) -> Iterator[DocumentRow]:
        """Yield a row if the document has something to show, and refuse an id with two texts."""
        document = document._replace(title=document.title.strip(), text=document.text.strip())
        if is_blank(document, media) and not (self.batch.is_preview and names_media(document)):
            return
        digest = compute_digest(document, media)
        if document.id not in self.digests:
            self.digests[document.id] = digest
            self.counts[upload.pk] += 1
            self.catalogue.add(document, media)
            yield DocumentRow(
                self.batch.campaign_id,
                document.id,
                upload.pk,
                digest,
                document.is_html,
                document.title,
                document.text,
                json.dumps(pack_fields(document), ensure_ascii=False),
                dump_media(media),
                is_lacking(document.fields, media),
            )
        elif self.digests[document.id] != digest:
            advice = ", or name the field of ids with --doc-fields" if document.fields else ""
            raise InputError(
                f"Document {document.id} is given twice, with different texts. "
                f"Keep one of them{advice}."
            )

    def renew_references(self, given: library.Document) -> None:
        """Take the names of a stored document's media from its record, which may be corrected."""
        stored, values = self.lacking[given.id], {name: value for name, value, _ in given.fields}
        # A URL that came in an upload must not be fetched on the word of another file.
        if all(field.name in values for field in stored.fields if field.role == "media"):
            fields = (f._replace(value=values[f.name]) for f in stored.fields if f.role == "media")
            self.lacking[given.id] = stored._replace(fields=tuple(fields), origin=given.origin)

    def complete_media(self) -> int:
        """Give stored documents the media that they lacked. Return how many got some.

        Their digests stay, so a grade that was given without an image spreads no further.
        """
        completed = 0
        for key, document in self.lacking.items():
            arrived = self.copier.attach(document)
            if not any(attachment.pages for attachment in arrived):
                continue
            with short_write():
                stored = self.batch.campaign.documents.select_for_update().get(key=key)
                media = merge_media(stored.media, arrived)
                completed += media != stored.media
                stored.media, stored.lacks_media = media, is_lacking(stored.fields, media)
                stored.save(update_fields=["media", "lacks_media"])
        return completed

    def finish(self) -> None:
        notes = [f"Found the text of {count_of(len(self.digests), 'pooled document')}."]
        if not self.batch.is_preview and (completed := self.complete_media()):
            notes.append(f"Added the missing images or PDFs of {count_of(completed, 'document')}.")
        problems = [*self.warnings, *self.copier.describe_missing()]
        if (more := len(problems) - WARNINGS_SHOWN) > 0:
            problems[WARNINGS_SHOWN:] = [f"And {count_of(more, 'more problem')} of these kinds."]
        self.batch.note("Documents", *notes, *self.catalogue.describe(), *problems)
        if self.batch.is_preview:
            return
        self.catalogue.save()
        if read_chosen_roles(self.batch.campaign_id) != self.roles:
            apply_layout.request(self.batch.campaign_id)


def names_media(document: library.Document) -> bool:
    return document.content is not None or any(
        f.role == "media" for f, _ in list_references(document)
    )


def merge_media(stored: list[Attachment], arrived: list[Attachment]) -> list[Attachment]:
    """Replace the missing attachments by those that arrived. One that was shown always stays."""
    kept = {(each.field, each.source): each for each in stored if each.pages}
    merged = [kept.pop((each.field, each.source), each) for each in arrived]
    return [*kept.values(), *merged]
