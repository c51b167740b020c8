"""Rendering untrusted documents as HTML that has no script, no style and no outside address."""

import re

import nh3
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from judging.desk.direction import estimate_direction, mark_directions
from judging.desk.media_rendering import join, render_gallery, render_pdf
from judging.documents.storage import load_document, select_shown
from judging.models import Document
from qrelay.data.documents import Field
from qrelay.data.web_pages import WebPage, parse_web_page

# A longer field is a section after the text, and not a row of the card.
LONGEST_DETAIL = 200

_HTML_TAGS = """a abbr address article aside b bdi bdo blockquote br caption center cite code dd del
    details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins li
    main nav ol p pre q rp rt ruby s samp section small span strong sub summary sup table tbody td
    tfoot th thead tr u ul var"""
# Only layout. The elements that can switch a parser's namespace, such as mglyph, stay out.
_MATHML_TAGS = """math menclose mfenced mfrac mi mmultiscripts mn mo mover mpadded mphantom
    mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder
    munderover none semantics"""
_PAGE_CLEANER = nh3.Cleaner(
    tags={*_HTML_TAGS.split(), *_MATHML_TAGS.split()},
    # Without its URL, a link is only text and an image shows its alt text.
    attributes={
        "*": {"dir"},
        "img": {"alt"},
        "math": {"display"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    set_tag_attribute_values={"details": {"open": ""}},
    link_rel=None,
)
_BLANK_LINES = re.compile(r"\n\s*\n")
# A long line that stops in mid-sentence was wrapped by a machine.
_HARD_WRAP = re.compile(r"\n(?<=[^\n]{50}[\w,;]\n)(?=\w)")
# Browsers lay out only the paragraphs in view, so very long ones are split, at a space if any.
_CHUNK = re.compile(r".{1,5000}\Z|.{2500,5000}\s|.{5000}", re.DOTALL)


def render_document(document: Document) -> SafeString:
    """Render all that is shown of a document, as the content of an element of class `document`."""
    page = parse_web_page(document.text) if document.is_html else None
    titles = render_titles(document.title, page.title if page else "")
    media = select_shown(document.fields, document.media)
    details = load_document(document).details
    # The text of a document that is a PDF comes with its pages.
    has_text = document.text and all(attachment.field for attachment in media)
    parts = [titles, render_record(render_gallery(document, media), details)]
    if has_text or not (media or details):
        parts.append(render_web_page(page) if page else render_plain_text(document.text))
    parts += (
        render_blocks("h3", [field.label]) + render_plain_text(field.plain_value)
        for field in details
        if len(field.value) > LONGEST_DETAIL
    )
    return join(
        [*parts, *(render_pdf(document, each) for each in media if each.is_pdf and each.pages)]
    )


def render_record(gallery: str, details: list[Field]) -> str:
    """Render a card of the images and the short fields, if there are any."""
    short = [(f.label, f.plain_value) for f in details if len(f.value) <= LONGEST_DETAIL]
    rows = format_html_join("", '<dt>{}</dt><dd dir="auto">{}</dd>', short)
    table = format_html('<dl class="details">{}</dl>', rows) if rows else ""
    return format_html('<div class="record">{}{}</div>', gallery, table) if gallery or table else ""


def render_web_page(page: WebPage) -> SafeString:
    mark_directions(page.body)
    direction = "rtl" if (page.body.attrs.get("dir") or "").lower() == "rtl" else "ltr"
    # Last, so that safety depends on nothing that was done to the page before.
    cleaned = mark_safe(_PAGE_CLEANER.clean(page.body.inner_html or ""))
    return format_html('<div class="text web" dir="{}">{}</div>', direction, cleaned)


def render_titles(*titles: str) -> SafeString:
    return render_blocks("h2", [title for title in dict.fromkeys(titles) if title])


def render_plain_text(text: str) -> SafeString:
    """Escape a text and split it into paragraphs."""
    text = _HARD_WRAP.sub(" ", text.replace("\r\n", "\n"))
    paragraphs = _BLANK_LINES.split(text.strip())
    chunks = [chunk for paragraph in paragraphs for chunk in _CHUNK.findall(paragraph)]
    return format_html('<div class="text plain">{}</div>', render_blocks("p", chunks))


def render_blocks(tag: str, texts: list[str]) -> SafeString:
    blocks = ((tag, estimate_direction(text) or "auto", text) for text in texts)
    return format_html_join("", '<{0} dir="{1}">{2}</{0}>', blocks)
