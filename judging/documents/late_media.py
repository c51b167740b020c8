"""Images and PDFs that a later import brings for stored documents, which lacked them.

Like an import's rows, they are stored at once and shown only while its files count. A document's
digest does not change, so a grade that was given without an image spreads no further.
"""

from collections.abc import Iterable
from dataclasses import replace

from judging.database.bulk import short_write
from judging.documents.attachments import MediaCopier
from judging.documents.storage import is_lacking, load_document
from judging.models import Attachment, Campaign, Document, Upload
from qrelay.data import documents as library

NOT_COUNTED = "came in an import that does not count"


class LateMedia:
    """The documents of a campaign that lack media, by id, as an import may find them."""

    def __init__(self, campaign: Campaign) -> None:
        self.rows = campaign.documents.filter(lacks_media=True)
        self.documents = {
            stored.key: load_document(stored)
            for stored in self.rows.iterator(chunk_size=100)
            if is_lacking(stored.fields, stored.media)
        }

    def renew(self, given: library.Document) -> None:
        """Take the names of a document's media from its record, which may have been corrected."""
        stored, values = self.documents[given.id], {name: value for name, value, _ in given.fields}
        names = [field.name for field in stored.fields if field.role == "media"]
        # All or none, since a URL from an upload must not be fetched on the word of another file.
        if values.keys() >= set(names):
            fields = (library.Field(name, values[name], "media") for name in names)
            self.documents[given.id] = stored._replace(fields=tuple(fields), origin=given.origin)

    def store(self, copier: MediaCopier, uploads: Iterable[Upload]) -> int:
        """Store what the copier found in these files. Return how many documents got some."""
        count, ids = 0, tuple(upload.pk for upload in uploads)
        for key, document in self.documents.items():
            arrived = copier.attach(document)
            if copier.is_preview:
                media = self.rows.values_list("media", flat=True).get(key=key)
                count += fill_gaps(media, arrived, ids) != media
            elif any(attachment.pages for attachment in arrived):
                with short_write():
                    stored = self.rows.select_for_update().get(key=key)
                    count += save_media(stored, fill_gaps(stored.media, arrived, ids))
        return count


def fill_gaps(
    media: list[Attachment], arrived: list[Attachment], uploads: tuple[int, ...]
) -> list[Attachment]:
    """Give each missing attachment the pages of the one that has its place in the same field."""
    remaining, filled = list(arrived), []
    for old in media:
        if new := next((each for each in remaining if each.field == old.field), None):
            remaining.remove(new)
        if old.problem and new and new.pages:
            filled.append(replace(new, problem=NOT_COUNTED, uploads=uploads))
        else:
            filled.append(old)
    return filled


def settle_late_media(campaign_id: int) -> None:
    """Show the late media whose files count, and hide the others."""
    files = Upload.objects.filter(batch__campaign=campaign_id, is_counted=True)
    counted = set(files.values_list("pk", flat=True))
    rows = Document.stored.filter(campaign=campaign_id, lacks_media=True)

    def settle(media: list[Attachment]) -> list[Attachment]:
        return [
            replace(each, problem="" if counted.issuperset(each.uploads) else NOT_COUNTED)
            if each.uploads
            else each
            for each in media
        ]

    found = rows.values_list("pk", "media").iterator(chunk_size=100)
    for pk in [pk for pk, media in found if settle(media) != media]:
        with short_write():
            stored = rows.select_for_update().get(pk=pk)
            save_media(stored, settle(stored.media))


def save_media(stored: Document, media: list[Attachment]) -> bool:
    """Save a document's attachments. Say whether they changed."""
    is_changed, stored.media = media != stored.media, media
    stored.save(update_fields=["media"])
    return is_changed
