"""Documents, and their text without markup."""

import re
from typing import NamedTuple

_BLOCK_TAG = re.compile(
    r"<(?=/?(?:address|article|aside|blockquote|body|br|d[dlt]|div|footer|h[1-6r]|header|li|nav"
    r"|option|p|pre|section|t[dhr]|table)\b)",
    re.IGNORECASE,
)


class Document(NamedTuple):
    """A document as it was read from a file."""

    id: str
    title: str
    # The raw page when `is_html`.
    text: str
    is_html: bool = False

    @property
    def shown_text(self) -> str:
        """The title and the text, without markup."""
        text = strip_markup(self.text) if self.is_html else self.text
        return "\n".join(part for part in (self.title, text) if part)


def strip_markup(page: str) -> str:
    """Extract an HTML page's visible text, with a line for each block element."""
    from qrelay.data.web_pages import parse_web_page

    text = parse_web_page(_BLOCK_TAG.sub("\n<", page)).body.text()
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))
