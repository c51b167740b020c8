"""Store pooled documents, with their fields and media, while streaming through a corpus."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judging.database.bulk import BATCH_BYTES, BATCH_ROWS, in_batches, insert_new_rows, short_write
from judging.documents.attachments import MediaCopier, list_files
from judging.documents.catalogue import FieldCatalogue
from judging.documents.late_media import LateMedia
from judging.documents.storage import (
    compute_digest,
    dump_media,
    is_blank,
    is_lacking,
    pack_fields,
)
from judging.imports.previews import correct_id_field
from judging.imports.progress import update_import, with_progress
from judging.imports.uploads import StagedFile
from judging.models import Attachment, Document, Import, Upload
from qrelay.data import documents as library
from qrelay.errors import InputError
from qrelay.formats.documents.reader import read_corpus
from qrelay.formats.io.mapping import FieldMapping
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


def store_documents(
    batch: Import, files: Sequence[StagedFile], wanted: set[str], others: Sequence[StagedFile] = ()
) -> set[str]:
    """Store the wanted documents that the files hold. Return the ids that were not found.

    Their media may also be among the `others`. Stored documents get the media that they lack.
    A preview stores and copies nothing.
    """
    uploads = {file.path: file.upload for file in files}
    local = [path for path, upload in uploads.items() if upload.local_path]
    copier = MediaCopier(
        batch.campaign_id,
        list(uploads),
        local,
        downloads=batch.via == Import.Via.COMMAND,
        is_preview=batch.is_preview,
        other_paths=[file.path for file in others],
    )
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
                # Withdrawn text may have been restored meanwhile, and no document may have two.
                update_import(batch, tries=batch.tries)
                insert_new_rows(Document, DocumentRow._fields, some)
    importer.finish(uploads.values())
    is_own = any(upload.batch_id == batch.pk for upload in uploads.values())
    if wanted and not (importer.digests or importer.late.documents) and is_own:
        batch.note(
            "Documents", "If the runs' ids are in another field, name it as the id (--doc-fields)."
        )
    for file in files:
        file.upload.summary = count_of(importer.counts[file.upload.pk], "document")
        if batch.is_preview and (id_field := importer.id_fields.get(file.upload.pk)):
            correct_id_field(batch, file, id_field)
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
        self.catalogue = FieldCatalogue(batch.campaign)
        self.digests: dict[str, int] = {}
        # By the id of each file: how many documents it gave, and the field of their ids.
        self.counts: Counter[int] = Counter()
        self.id_fields: dict[int, str] = {}
        self.warnings: list[str] = []
        self.late = LateMedia(batch.campaign)

    def read(
        self, sources: dict[Path, FieldMapping | None], wanted: set[str]
    ) -> Iterator[tuple[Path, library.Document, list[Attachment]]]:
        """Yield each document with its source and media. Records that name media come last."""
        asked = wanted | lacking.keys() if (lacking := self.late.documents) else wanted
        found = read_corpus(sources, asked, self.warnings.append)
        waiting = []
        for path, given in with_progress(self.batch, "Finding documents", found, len(asked)):
            document = self.catalogue.arrange(given, sources[path])
            if document.id not in wanted:
                self.late.renew(document)
            elif list_files(document):
                waiting.append((path, document))
            else:
                yield path, document, self.copier.attach(document)
        media = self.copier.find([*(document for _, document in waiting), *lacking.values()])
        self.copier.copy(with_progress(self.batch, "Finding images and PDFs", media))
        for path, document in waiting:
            yield path, document, self.copier.attach(document)

    def build_row(
        self, upload: Upload, document: library.Document, media: list[Attachment]
    ) -> Iterator[DocumentRow]:
        """Yield a row if the document has something to show, and refuse an id with two texts."""
        document = document._replace(title=document.title.strip(), text=document.text.strip())
        if is_blank(document, media):
            return
        digest = compute_digest(document, media)
        if document.id not in self.digests:
            self.digests[document.id] = digest
            self.counts[upload.pk] += 1
            if upload.pk not in self.id_fields:
                names = (field.name for field in document.fields if field.role == "id")
                self.id_fields[upload.pk] = next(names, "")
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

    def finish(self, uploads: Iterable[Upload]) -> None:
        notes = [f"Found the text of {count_of(len(self.digests), 'pooled document')}."]
        if not self.batch.is_preview:
            self.catalogue.save()
        if count := self.late.store(self.copier, uploads):
            found = f"the missing images or PDFs of {count_of(count, 'document')}"
            self.batch.changes.append(f"Adds {found}.")
        if count := sum(map(len, self.copier.missing.values())):
            lack = (
                f"Lacks {count_of(count, 'image')} or PDF{'s' * (count > 1)} that the documents "
                "name. Give them with the documents, now or later."
            )
            # Each part of a remembered corpus is searched by itself.
            if lack not in self.batch.changes:
                self.batch.changes.append(lack)
        problems = [*self.warnings, *self.copier.describe_missing()]
        if (more := len(problems) - WARNINGS_SHOWN) > 0:
            problems[WARNINGS_SHOWN:] = [f"And {count_of(more, 'more problem')} of these kinds."]
        self.batch.note("Documents", *notes, *self.catalogue.describe(), *problems)
