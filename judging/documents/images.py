"""Store images, and say who may see them."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from judging.database.bulk import in_batches, insert_new_rows, short_write
from judging.documents.storage import select_shown
from judging.models import Attachment, Document, Image, Member, StoredPage
from qrelay.formats.media.images import convert_image
from qrelay.formats.media.pages import MediaError, check_size, is_pdf
from qrelay.formats.media.pdfs import convert_pdf

# An address names its content, so a browser need never ask twice.
CACHE_CONTROL = "private, max-age=86400, immutable"


def store_media(campaign_id: int, content: bytes | MediaError) -> Attachment:
    """Convert an image or a PDF and store its pages. A failure is recorded in the result."""
    if isinstance(content, MediaError):
        return Attachment(problem=str(content))
    try:
        check_size(content)
        pages = convert_pdf(content) if is_pdf(content) else [convert_image(content)]
    except MediaError as error:
        return Attachment(problem=str(error))
    rows = [(campaign_id, name_image(page.image), page.image) for page in pages if page.image]
    for some in in_batches(rows, lambda row: len(row[2])):
        with short_write():
            insert_new_rows(Image, ("campaign_id", "digest", "content"), some)
    stored = tuple(StoredPage(name_image(page.image), *page[1:]) for page in pages)
    return Attachment(is_pdf=is_pdf(content), pages=stored)


def name_image(content: bytes) -> str:
    return blake2b(content, digest_size=16).hexdigest() if content else ""


def list_images(media: list[Attachment]) -> Iterator[str]:
    return (page.image for attachment in media for page in attachment.pages if page.image)


def link_image(document: Document, digest: str, route: str = "image") -> str:
    address = reverse(route, args=[document.campaign_id, digest])
    return f"{address}?{urlencode({'document': document.key})}"


def send_image(members: Iterable[Member], key: str, digest: str) -> HttpResponse:
    """Send an image if any of `members` is an organiser, or was shown it in document `key`."""
    allowed = (each for each in members if each.is_organiser or may_see(each, key, digest))
    if (member := next(allowed, None)) is None:
        raise Http404
    image = get_object_or_404(member.campaign.images, digest=digest)
    headers = {"Cache-Control": CACHE_CONTROL}
    return HttpResponse(bytes(image.content), content_type="image/webp", headers=headers)


def may_see(assessor: Member, key: str, digest: str) -> bool:
    offers = assessor.assignments.order_by("-pk").values_list("offered", flat=True)
    # Nearly always the latest topic's, so the others are seldom read.
    if not any(key in offered for some in (offers[:1], offers) for offered in some):
        return False
    document = get_object_or_404(
        assessor.campaign.documents.only("campaign", "fields", "media"), key=key
    )
    return digest in list_images(select_shown(document.fields, document.media))
