"""Delete the images and fields that no document has any longer."""

from judging.database.bulk import in_batches, short_write
from judging.documents.images import list_images
from judging.models import Campaign, Document

IMAGES_PER_WRITE = 40


def delete_unused(campaign: Campaign) -> None:
    """Call this after deleting documents, while nothing is being imported."""
    images = dict(campaign.images.values_list("digest", "pk"))
    names = dict(campaign.document_fields.values_list("name", "pk"))
    rows = Document.stored.filter(campaign=campaign).values_list("fields", "media")
    for fields, media in rows.iterator(chunk_size=200):
        if not (images or names):
            break
        for digest in list_images(media):
            images.pop(digest, None)
        for field in fields:
            names.pop(field.name, None)
    campaign.document_fields.filter(pk__in=names.values()).delete()
    for some in in_batches(images.values(), rows=IMAGES_PER_WRITE):
        with short_write():
            campaign.images.filter(pk__in=some).delete()
