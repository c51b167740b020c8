"""Rendering a document's images and PDFs, which were converted when they were imported."""

from collections.abc import Iterable

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from judging.desk.direction import estimate_direction
from judging.documents.images import link_image
from judging.documents.storage import select_shown
from judging.models import Attachment, Document, StoredPage

# Of each PDF. The browser fetches later pages as they come into view.
PAGES_AHEAD = 3
# The attributes of each kind of image.
PICTURE = SafeString('alt="The document’s image" tabindex="0"')
SHEET = SafeString('alt="The page as it is printed"')
LATER_SHEET = SHEET + SafeString(' loading="lazy"')


def list_first_images(document: Document) -> list[str]:
    """List the addresses of the images that a browser should fetch before it shows the document."""
    shown = select_shown(document.fields, document.media)
    pages = (page for attachment in shown for page in attachment.pages[:PAGES_AHEAD])
    return [link_image(document, page.image) for page in pages]


def render_gallery(document: Document, media: list[Attachment]) -> str:
    """Render the pictures, and a notice if any file is missing. File names could bias a grade."""
    pictures = [page for each in media if not each.is_pdf for page in each.pages]
    parts = [render_image(document, page, PICTURE) for page in pictures]
    if not all(attachment.pages for attachment in media):
        notice = "An image or a PDF of this document is missing."
        parts.append(format_html('<p class="missing-media">{}</p>', notice))
    return format_html('<div class="gallery">{}</div>', join(parts)) if parts else ""


def render_pdf(document: Document, pdf: Attachment) -> SafeString:
    pages = (
        (
            f"Page {number + 1} of {len(pdf.pages)}",
            render_sheet(document, page, is_lazy=number >= PAGES_AHEAD) if page.image else "",
            estimate_direction(page.text) or "auto",
            page.text,
        )
        for number, page in enumerate(pdf.pages)
    )
    template = '<section class="pdf-page" aria-label="{}">{}<p dir="{}">{}</p></section>'
    return format_html('<div class="pdf">{}</div>', format_html_join("", template, pages))


def render_sheet(document: Document, page: StoredPage, is_lazy: bool) -> SafeString:
    image = render_image(document, page, LATER_SHEET if is_lazy else SHEET)
    return format_html('<div class="sheet" data-boxes="{}">{}</div>', page.boxes, image)


def render_image(document: Document, page: StoredPage, attributes: SafeString) -> SafeString:
    template = '<img {} src="{}" width="{}" height="{}">'
    return format_html(
        template, attributes, link_image(document, page.image), page.width, page.height
    )


def join(parts: Iterable[str]) -> SafeString:
    return format_html_join("", "{}", ((part,) for part in parts))
