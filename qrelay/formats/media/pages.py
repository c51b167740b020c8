"""What an image or a PDF is converted to, and the limits on both."""

import io
import re
from typing import TYPE_CHECKING, NamedTuple

from qrelay.formats.io.limits import MB

if TYPE_CHECKING:
    from PIL.Image import Image

MEDIA_BYTES = 64 * MB
IMAGE_PIXELS = 64_000_000
# The longer side of a stored image.
IMAGE_SIDE = 1400
PDF_PAGES = 1000
# Of processor time.
PDF_SECONDS = 120.0
# Later pages are shown as text alone.
PDF_PAGE_IMAGES = 40
MEDIA_PER_FIELD = 12

SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff")
_PDF = re.compile(rb"\s{0,64}%PDF-\d")
_IMAGE = re.compile(rb"\xff\xd8\xff|\x89PNG\r\n|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*", re.DOTALL)


class MediaError(Exception):
    """An image or a PDF cannot be shown. The message continues a sentence about the file."""


class Page(NamedTuple):
    """An image, or one page of a PDF."""

    # WebP. Empty for a page that is shown as text alone.
    image: bytes
    width: int
    height: int
    # Words are separated by single spaces and line feeds.
    text: str = ""
    # For each word, "left,top,width,height" in the image's pixels, separated by spaces.
    boxes: str = ""


def is_pdf(head: bytes) -> bool:
    return bool(_PDF.match(head))


def is_media(head: bytes, name: str = "") -> bool:
    """Say whether a file is an image or a PDF, or by its name is meant to be one."""
    return is_pdf(head) or bool(_IMAGE.match(head)) or name.lower().endswith(SUFFIXES)


def check_size(content: bytes) -> bytes:
    if len(content) > MEDIA_BYTES:
        raise MediaError(f"is larger than {MEDIA_BYTES // MB} MB, which is the limit")
    return content


def encode_page(image: "Image") -> Page:
    stream = io.BytesIO()
    image.save(stream, "WEBP", quality=80, method=2, icc_profile=image.info.get("icc_profile"))
    return Page(stream.getvalue(), *image.size)
