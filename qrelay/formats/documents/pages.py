"""Decode a crawled web page and find its title."""

import re

from qrelay.data.documents import Document
from qrelay.formats.io.text import unescape
from qrelay.formats.media.pages import is_media

_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|br|a|table|title|h[1-6])[\s>]", re.I)


def parse_page(id_: str, content: bytes, content_type: str = "") -> Document:
    """Build a document from crawled content, decoded as a browser would. It may not be HTML."""
    from w3lib.encoding import html_to_unicode

    if is_media(content):
        return Document(id_, "", "", content=content)
    _, page = html_to_unicode(content_type, content)
    if not _HTML.search(page):
        return Document(id_, "", page.strip())
    title = re.search(r"<title[^<>]*>([^<]*)", page, re.IGNORECASE)
    return Document(id_, " ".join(unescape(title[1]).split()) if title else "", page, True)
