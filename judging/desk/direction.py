"""The writing direction of a document's paragraphs."""

import re

from selectolax.lexbor import LexborNode

from qrelay.data.css import read_property

# The Unicode blocks of Hebrew, Arabic and the other right-to-left scripts.
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_LETTER = re.compile(r"[^\W\d_]")
# Right-to-left text borrows Latin words more often than the reverse.
_RIGHT_TO_LEFT_SHARE = 0.4
_WORDS_READ = 200
_BLOCKS = """address, article, aside, blockquote, body, caption, center, dd, div, dl, dt,
    figcaption, footer, h1, h2, h3, h4, h5, h6, header, li, main, nav, ol, p, pre, section, table,
    td, th, ul"""
# Only elements whose direction outlasts sanitising.
_DECLARED = f":is({_BLOCKS}, a, font, html, span, tbody, tr):is([dir=ltr i], [dir=rtl i])"


def estimate_direction(text: str) -> str | None:
    """Estimate "ltr" or "rtl" from the share of words, or None for a text with no letters.

    `dir="auto"` reads only the first letter, so it misplaces Arabic that starts with "iPhone".
    """
    if not _RIGHT_TO_LEFT.search(text):
        return "ltr" if _LETTER.search(text) else None
    words = text.split(maxsplit=_WORDS_READ)[:_WORDS_READ]
    initials = [letter[0] for word in words if (letter := _LETTER.search(word))]
    right_to_left = len(_RIGHT_TO_LEFT.findall("".join(initials)))
    return "rtl" if right_to_left > _RIGHT_TO_LEFT_SHARE * len(initials) else "ltr"


def mark_directions(body: LexborNode) -> None:
    """Give `dir` to the body and its blocks: the page's own where it has one, else an estimate."""
    root = body.parent or body
    for element in root.css("[style*=direction i]"):
        if direction := read_property(element.attrs.get("style") or "", "direction"):
            element.attrs["dir"] = direction
    if root.css_first(f":root{_DECLARED} > body:not({_DECLARED})"):
        body.attrs["dir"] = root.attrs["dir"]
    if _RIGHT_TO_LEFT.search(body.text()):
        for block in root.css(f":is({_BLOCKS}):not({_DECLARED}, {_DECLARED} *)"):
            if direction := estimate_direction(block.text()):
                block.attrs["dir"] = direction
