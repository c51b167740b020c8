"""Rendering untrusted documents as HTML that runs no script, loads nothing and has no styles."""

import html
import re

import nh3

from judging.models import Document

_PAGE_CLEANER = nh3.Cleaner(
    tags=set(
        """a abbr address article aside b bdi bdo blockquote br caption center cite code dd del dfn
        div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img ins li nav ol p pre
        q rp rt ruby s samp section small strong sub sup table tbody td tfoot th thead tr u ul var
        """.split()  # noqa: SIM905
    ),
    clean_content_tags={"script", "style", "title", "template", "noscript", "iframe", "select"},
    # Without its URL, a link is only text and an image shows its alt text.
    attributes={
        "*": {"dir"},
        "img": {"alt"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    link_rel=None,
)
_BLANK_LINES = re.compile(r"\n\s*\n")
# A long line that stops in mid-sentence was wrapped by a machine.
_HARD_WRAP = re.compile(r"\n(?<=[^\n]{50}[\w,;]\n)(?=\w)")
# Browsers lay out only the paragraphs in view, so very long ones are split, at a space if any.
_CHUNK = re.compile(r".{1,5000}\Z|.{2500,5000}\s|.{5000}", re.DOTALL)


def render_document(document: Document) -> str:
    """Sanitise a web page, or escape plain text and split it into paragraphs."""
    if document.is_html:
        return _PAGE_CLEANER.clean(document.text)
    text = _HARD_WRAP.sub(" ", document.text.replace("\r\n", "\n"))
    return "".join(
        f'<p dir="auto">{html.escape(chunk, quote=False)}</p>'
        for paragraph in _BLANK_LINES.split(text.strip())
        for chunk in _CHUNK.findall(paragraph)
    )
