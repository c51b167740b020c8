"""Parse a web page, and reduce it to what a browser would show. The result is not sanitised."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from qrelay.data.css import find_hidden

_NEVER_SHOWN = """script, style, title, template, noscript, noembed, iframe, select, datalist,
    dialog:not([open]), [hidden]:not([hidden=until-found i]), annotation, annotation-xml,
    svg :is(defs, symbol)"""
# A crawled frameset has no frames, so its fallback is all there is to read. Parsers keep that raw.
_FRAME_TAG = re.compile(r"</?(?:frameset|frame|noframes)(?=[\s/>])[^<>]*>", re.IGNORECASE)


class WebPage(NamedTuple):
    title: str
    body: LexborNode


def parse_web_page(markup: str) -> WebPage:
    """Parse a page, drop its hidden elements, and replace each drawing with the text in it."""
    # Without a doctype, a table would become part of the paragraph before it.
    tree = LexborHTMLParser("<!doctype html>" + _FRAME_TAG.sub("", markup))
    title, body = tree.css_first("title:not(svg *)"), tree.body or tree.create_node("body")
    page = WebPage(" ".join(title.text().split()) if title else "", body)
    for element in [*find_hidden(tree), *tree.css(_NEVER_SHOWN)]:
        # Pages hide their whole body only until a script has run.
        if element.tag not in ("html", "body"):
            element.decompose(recursive=False)
    for drawing in body.css("svg:not(svg *)"):
        drawing.replace_with(" ".join(["", *_read_labels(drawing), ""]))
    return page


def _read_labels(drawing: LexborNode) -> Iterator[str]:
    for label in drawing.css(":is(text, foreignObject):not(foreignObject *)"):
        for line in label.css("tspan:is([x], [y], [dy]), p, div, br"):
            line.insert_before(" ")
        yield label.text()
